// All but the last items have a whole chunk left.
// show: body
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    start: i64 = mul global_id(0), 256
    left: i64 = sub shape(0, 0), start
    index: i64 = llvm.umin left, 256
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: i32 = load(align 4) from
    store(align 4) arg(1), x
    return
----
// body
b0:
    v0: ptr = ptr_add arg(0), 1024
    v1: i32 = load(align 4) v0
    store(align 4) arg(1), v1
    return
