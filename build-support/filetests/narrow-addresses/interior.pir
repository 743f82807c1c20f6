// The index has 32 bits, and its constant stays apart.
// for: cuda
param write
entry:
    row: i64 = mul global_id(0), shape(0, 0)
    next: i64 = add row, 1
    offset: i64 = mul next, 4
    to: ptr = ptr_add arg(0), offset
    store(align 4) to, 1:i32
    return
----
// body
b0:
    v0: i64 = mul global_id(0), shape(0, 0)
    v1: i32 = trunc v0
    v2: i64 = sext v1
    v3: i64 = mul v2, 4
    v4: i64 = add v3, 4
    v5: ptr = ptr_add arg(0), v4
    store(align 4) v5, 1:i32
    return
