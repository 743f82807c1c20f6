// Each arm is a masked load.
// run: BODY vectorise split-choices form-loops
// show: load
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    old: i32 = load(align 4) to
    is_first: i1 = icmp eq old, 0:i32
    other: i64 = add global_id(0), -1
    index: i64 = select is_first, global_id(0), other
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: float = load(align 4) from
    square: float = fmul x, x
    root: float = llvm.sqrt square
    store(align 4) to, root
    return
----
// body
    v0: <8 x i32> = load(align 4) v1
    v2: <8 x float> = load(align 4) v3, v4
    v5: <8 x float> = load(align 4) v6, v7
    v8: i32 = load(align 4) v9
    v10: float = load(align 4) v11
    v12: i32 = load(align 4) v13
    v14: float = load(align 4) v15
