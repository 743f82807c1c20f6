// Only every other element is written.
// for: cuda
// show: facts overwritten
param write
entry:
    offset: i64 = mul global_id(0), 8
    to: ptr = ptr_add arg(0), offset
    store(align 4) to, 1:i32
    return
----
unchanged
