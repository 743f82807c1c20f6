// The data would have to be packed first.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    bytes: i64 = mul global_id(0), 8
    from: ptr = ptr_add arg(0), bytes
    sum: i64 = load(align 8) from
    low: i64 = and sum, 1
    holds: i1 = icmp eq low, field(2, 0)
    x: i32 = zext holds
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, x
    return
----
unchanged
