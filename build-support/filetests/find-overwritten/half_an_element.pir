// Two bytes of each element stay.
// for: cuda
// show: facts overwritten
param write
entry:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(0), offset
    store(align 4) to, 1:i16
    return
----
unchanged
