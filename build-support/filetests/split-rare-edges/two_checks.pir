// What each check reports is put together after its branch.
// run: name-items legalise-barriers split-rare-edges
// for: cuda
// show: rare side_effect
param write rank 2
entry:
    inside0: i1 = icmp ult global_id(0), shape(0, 0)
    check(site 0) inside0, global_id(0), shape(0, 0), 0
    inside1: i1 = icmp ult global_id(0), shape(0, 1)
    check(site 1) inside1, global_id(0), shape(0, 1), 0
    store(align 4) arg(0), 1:i32
    return
----
// body
rare b0:
    side_effect
rare b1:
    side_effect
rare b2(v0: i64, v1: i64):
