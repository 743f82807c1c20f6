// The edge also runs on memories that are not compact.
// for: cuda edge
param write
entry:
    row: i64 = mul global_id(0), shape(0, 0)
    next: i64 = add row, 1
    offset: i64 = mul next, 4
    to: ptr = ptr_add arg(0), offset
    store(align 4) to, 1:i32
    return
----
unchanged
