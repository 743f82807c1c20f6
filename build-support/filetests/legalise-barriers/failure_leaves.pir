// On CUDA, an item that fails just ends. The others miss it at their barrier.
// run: name-items legalise-barriers
// for: cuda
// show: facts headcount barrier icmp
kernel group [16]
param write
entry:
    inside: i1 = icmp ult global_id(0), shape(0, 0)
    check(site 0) inside, global_id(0), shape(0, 0), 0
    barrier(site 1)
    store(align 4) arg(0), 1:i32
    barrier(site 2)
    store(align 4) arg(0), 2:i32
    return
----
// body
    v0: i1 = icmp ult global_id(0), shape(0, 0)
    v1: i32 = headcount
    v2: i1 = icmp eq v1, v3
    barrier(site 2)
    v4: i1 = icmp eq v5, 0:i32
// facts
meeting Leaving
