// Offsets into one array become one index of elements.
// for: opencl
param write
entry:
    own_offset: i64 = mul global_id(0), 4
    own: ptr = ptr_add arg(0), own_offset
    to: ptr = ptr_add own, 8
    store(align 4) to, 1:i32
    return
----
// body
b0:
    v0: i64 = add global_id(0), 2
    v1: i64 = lshr given(offset(0)), 2
    v2: i64 = add v0, v1
    v3: i64 = mul v2, 4
    v4: ptr = ptr_add arg(0), v3
    store(align 4) v4, 1:i32
    return
