// Nothing is passed to the only failure.
// run: name-items legalise-barriers split-rare-edges
// for: cuda
// show: rare side_effect
param write
entry:
    inside0: i1 = icmp ult global_id(0), shape(0, 0)
    check(site 0) inside0, global_id(0), shape(0, 0), 0
    store(align 4) arg(0), 1:i32
    return
----
unchanged
