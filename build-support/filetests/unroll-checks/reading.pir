// The loads of four rounds can be in flight together.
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
    next: i64 = add k, 1
    again: i1 = icmp ult next, shape(1, 0)
    branch again, round(next, total), done
done:
    store(align 4) arg(1), total
    return
----
// body
    check(site 0) v0, v1, shape(0, 0), 0
    v2: i32 = load(align 4) v3
    check(site 0) v4, v5, shape(0, 0), 0
    v6: i32 = load(align 4) v7
    check(site 0) v8, v9, shape(0, 0), 0
    v10: i32 = load(align 4) v11
    check(site 0) v12, v13, shape(0, 0), 0
    v14: i32 = load(align 4) v15
    check(site 0) v16, v17, shape(0, 0), 0
    v18: i32 = load(align 4) v19
    store(align 4) arg(1), v20
