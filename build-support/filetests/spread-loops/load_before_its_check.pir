// The rounds end where the load would leave its argument.
// show: shape umin udiv
kernel rank 1
param read
param write
entry:
    row: i64 = mul global_id(0), 4096
    start: ptr = ptr_add arg(0), row
    jump round(0, 0:i32)
round(k: i64, sum: i32):
    offset: i64 = mul k, 4
    place: ptr = ptr_add start, offset
    x: i32 = load(align 4) place
    is_set: i1 = icmp ne x, 0:i32
    check(site 0) is_set, 0, 0, 0
    more: i32 = add sum, x
    next: i64 = add k, 1
    again: i1 = icmp ult next, 500
    branch again, round(next, more), done(more)
done(total: i32):
    store(align 4) arg(1), total
    return
----
// spread
    v0: i64 = mul shape(0, 0), 4
    v1: i64 = llvm.umin v2, 500
