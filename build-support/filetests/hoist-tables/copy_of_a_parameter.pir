// All items would fill it alike.
param value size 8
param write
slot lane size 8 align 4
entry:
    store(align 4) private(0), field(0, 0):i32
    second: ptr = ptr_add private(0), 4
    store(align 4) second, field(0, 4):i32
    index: i64 = and global_id(0), 4
    at: ptr = ptr_add private(0), index
    y: i32 = load(align 4) at
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, y
    return
----
// body
slot tile size 8 align 4
b0:
    v0: i64 = and global_id(0), 4
    v1: ptr = ptr_add private(0), v0
    v2: i32 = load(align 4) v1
    v3: i64 = mul global_id(0), 4
    v4: ptr = ptr_add arg(1), v3
    store(align 4) v4, v2
    return
// before
slot tile size 8 align 4
b0:
    store(align 1) private(0), field(0, 0):i32
    v0: ptr = ptr_add private(0), 4
    store(align 1) v0, field(0, 4):i32
    return
