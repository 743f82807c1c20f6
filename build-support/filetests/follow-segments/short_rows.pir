// A vector would lie in three.
// run: BODY vectorise follow-segments form-loops
// show: urem
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    id: i32 = trunc global_id(0)
    k: i32 = add id, field(2, 0):i32
    short_row: i32 = udiv k, 3:i32
    row: i64 = zext short_row
    short_column: i32 = urem k, 3:i32
    column: i64 = zext short_column
    start: i64 = mul row, 100
    index: i64 = add start, column
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: float = load(align 4) from
    square: float = fmul x, x
    root: float = llvm.sqrt square
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, root
    return
----
unchanged
