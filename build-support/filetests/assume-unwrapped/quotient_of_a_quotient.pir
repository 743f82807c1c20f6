// The second division is seen to be unsigned once the first is.
// show: udiv sdiv
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    row: i64 = sdiv global_id(0), field(2, 0)
    index: i64 = sdiv row, shape(0, 0)
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: i32 = load(align 4) from
    store(align 4) arg(1), x
    return
----
// body
    v0: i64 = udiv global_id(0), field(2, 0)
    v1: i64 = udiv v0, shape(0, 0)
// proof
    v0: i64 = udiv tile_start(0), v1
