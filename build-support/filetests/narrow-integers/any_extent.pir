// At the edge, an extent may need all its bits.
// for: cuda edge
param write
entry:
    inside: i1 = icmp ult global_id(0), shape(0, 0)
    flag: i32 = zext inside
    store(align 4) arg(0), flag
    return
----
unchanged
