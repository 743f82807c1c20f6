// A store keeps the later loads behind it anyway.
// for: cuda
// show: check load store
param read
param write
entry:
    jump round(0, 0:i32)
round(k: i64, sum: i32):
    inside: i1 = icmp ult k, shape(0, 0)
    check(site 0) inside, k, shape(0, 0), 0
    offset: i64 = mul k, 4
    from: ptr = ptr_add arg(0), offset
    x: i32 = load(align 4) from
    total: i32 = add sum, x
    store(align 4) arg(1), total
    next: i64 = add k, 1
    again: i1 = icmp ult next, shape(1, 0)
    branch again, round(next, total), done
done:
    store(align 4) arg(1), total
    return
----
unchanged
