// A place gets two values, so a load must wait for its store.
param value size 8
param write
slot lane size 8 align 4
entry:
    store(align 4) private(0), field(0, 0):i32
    second: ptr = ptr_add private(0), 4
    store(align 4) second, 1:i32
    old: i32 = load(align 4) second
    store(align 4) arg(1), old
    store(align 4) second, 2:i32
    index: i64 = and global_id(0), 4
    at: ptr = ptr_add private(0), index
    y: i32 = load(align 4) at
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, y
    return
----
unchanged
