// Nothing bounds the operand that varies.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    sum: i64 = add global_id(0), extent(0)
    low: i64 = lshr sum, 1
    holds: i1 = icmp eq low, field(2, 0)
    x: i32 = zext holds
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, x
    return
----
unchanged
