// The old contents are read.
// for: cuda
// show: facts overwritten
param write
entry:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(0), offset
    old: i32 = load(align 4) to
    store(align 4) to, old
    return
----
unchanged
