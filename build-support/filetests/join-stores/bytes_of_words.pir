// The parts are narrowed together.
// run: BODY vectorise interleave join-stores form-loops
// show: trunc
kernel rank 1
param read
param write size 1 align 1
entry:
    offset: i64 = mul global_id(0), 4
    from: ptr = ptr_add arg(0), offset
    x: i32 = load(align 4) from
    square: i32 = mul x, x
    high: i32 = lshr square, 9:i32
    byte: i8 = trunc high
    to: ptr = ptr_add arg(1), global_id(0)
    store(align 1) to, byte
    return
----
// body
    v0: <32 x i8> = trunc v1
    v2: <8 x i8> = trunc v3
    v4: i8 = trunc v5
