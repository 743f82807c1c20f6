// Where items may return, a missing one proves nothing, so a failure sets a flag.
// run: name-items legalise-barriers
// for: cuda
// show: facts headcount barrier private
kernel group [16]
param write
entry:
    stays: i1 = icmp ult local_id(0), 9
    branch stays, rest, done
rest:
    inside: i1 = icmp ult global_id(0), shape(0, 0)
    check(site 0) inside, global_id(0), shape(0, 0), 0
    barrier(site 1)
    store(align 4) arg(0), 1:i32
    jump done
done:
    return
----
// body
slot group size 8 align 8  // private(2)
    store(align 8) private(2), 0
    barrier(site 0)
    barrier(site 0)
    v0: i64 = load(align 8) private(2)
    store(align 8) private(2), 1
// facts
meeting Leaving
