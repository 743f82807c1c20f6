// In the interior, ids and extents are small.
// for: cuda
param write
entry:
    inside: i1 = icmp ult global_id(0), shape(0, 0)
    flag: i32 = zext inside
    store(align 4) arg(0), flag
    return
----
// body
b0:
    v0: i32 = trunc global_id(0)
    v1: i32 = trunc shape(0, 0)
    v2: i1 = icmp ult v0, v1
    v3: i32 = zext v2
    store(align 4) arg(0), v3
    return
