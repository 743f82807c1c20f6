// A check, and not the loop's test, rules out the end.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    jump round(0, 0)
round(k: i64, at: i64):
    has_ended: i1 = icmp eq at, shape(0, 0)
    step: i64 = select has_ended, 0, 1
    further: i64 = add at, step
    goes_on: i1 = xor has_ended, true
    check(site 0) goes_on, 0, 0, 0
    more: i64 = add k, 1
    again: i1 = icmp ult more, field(2, 0)
    branch again, round(more, further), done
done:
    return
----
// body
b0:
    jump b1(0, 0)
b1(v0: i64, v1: i64):
    v2: i1 = icmp eq v1, shape(0, 0)
    v3: i1 = xor v2, true
    check(site 0) v3, 0, 0, 0
    v4: i64 = add v0, 1
    v5: i64 = add v1, 1
    v6: i1 = icmp ult v4, field(2, 0)
    branch v6, b1(v4, v5), b2
b2:
    return
