// A vote finds a lane that has failed, before another takes a value from it.
// run: name-items legalise-barriers
// for: cuda
// show: facts sub_group
kernel group [32] sub_group 32
param write
entry:
    inside: i1 = icmp ult global_id(0), shape(0, 0)
    check(site 0) inside, global_id(0), shape(0, 0), 0
    own: i32 = trunc local_id(0)
    other: i32 = sub_group(op shuffle, width 32, site 1) own, 3:i32
    store(align 4) arg(0), other
    return
----
// body
    v0: i64 = sub_group(op ballot, width 32, site 0) true
    v1: i32 = sub_group(op shuffle, width 32, site 0) v2, 3:i32
// facts
meeting Leaving
