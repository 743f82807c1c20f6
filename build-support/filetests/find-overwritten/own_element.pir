// Each item writes its own element.
// for: cuda
// show: facts overwritten
param write
entry:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(0), offset
    store(align 4) to, 1:i32
    return
----
// facts
meeting Direct
overwritten 0b1
