// A lane that goes on to the group's barrier has not left its warp, whose barrier would wait for it for ever.
// run: name-items legalise-barriers
// for: cuda
// show: facts
kernel group [64] sub_group 32
entry:
    is_low: i1 = icmp ult local_id(0), 16
    branch is_low, low, rest
low:
    sub_group(op barrier, width 32, site 0)
    jump rest
rest:
    barrier(site 1)
    return
----
// facts
meeting Comparing
