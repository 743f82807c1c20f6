// A mirrored place stays below its own array's end.
// show: body
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    last: i64 = add shape(0, 0), -1
    place: i64 = sub shape(0, 0), global_id(0)
    index: i64 = llvm.umin place, last
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: i32 = load(align 4) from
    store(align 4) arg(1), x
    return
----
// body
b0:
    v0: i64 = sub shape(0, 0), global_id(0)
    v1: i64 = mul v0, 4
    v2: ptr = ptr_add arg(0), v1
    v3: i32 = load(align 4) v2
    store(align 4) arg(1), v3
    return
