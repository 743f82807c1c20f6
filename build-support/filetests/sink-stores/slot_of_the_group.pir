// The items on the second side must find what those on the first have stored.
kernel rank 1
param value size 8 align 8
slot group size 4 align 4
entry:
    is_low: i1 = icmp ult global_id(0), field(0, 0)
    branch is_low, one, other
one:
    store(align 4) private(0), 1:i32
    jump done
other:
    before: i32 = load(align 4) private(0)
    is_first: i1 = icmp eq before, 0:i32
    check(site 0) is_first, 0, 0, 0
    store(align 4) private(0), 2:i32
    jump done
done:
    return
----
unchanged
