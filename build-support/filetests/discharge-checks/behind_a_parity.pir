// A test of an id's parity keeps no index in range.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    parity: i64 = and global_id(0), 1
    is_even: i1 = icmp eq parity, 0
    branch is_even, even, done
even:
    fits: i1 = icmp ult global_id(0), shape(0, 0)
    check(site 0) fits, global_id(0), shape(0, 0), 0
    jump done
done:
    return
----
// body
b0:
    v0: i64 = and global_id(0), 1
    v1: i1 = icmp eq v0, 0
    branch v1, b1, b2
b1:
    jump b2
b2:
    return
// proof
b0:
    v0: i64 = add tile_end(0), -1
    v1: i1 = icmp sle 0, v0
    v2: i1 = icmp sle 0, tile_start(0)
    v3: i1 = and v1, v2
    v4: i1 = icmp ult v0, shape(0, 0)
    v5: i1 = and v3, v4
    return v5
