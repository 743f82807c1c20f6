// The others also miss an item whose panic is a branch.
// run: name-items legalise-barriers
// for: cuda
// show: facts headcount
kernel group [16]
param write
entry:
    inside: i1 = icmp ult global_id(0), shape(0, 0)
    branch inside, work, panic
work:
    barrier(site 1)
    store(align 4) arg(0), 1:i32
    return
panic:
    check(site 0) false, global_id(0), shape(0, 0), 0
    unreachable
----
// body
    v0: i32 = headcount
// facts
meeting Leaving
