// The shared operand is capped, so that its high bits still count.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    sum: i64 = add global_id(0), extent(0)
    low: i64 = and sum, 1
    holds: i1 = icmp eq low, field(2, 0)
    x: i32 = zext holds
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, x
    return
----
// body
b0:
    v0: i64 = add global_id(0), extent(0)
    v1: i32 = trunc v0
    v2: i32 = and v1, 1:i32
    v3: i64 = llvm.umin field(2, 0), 2147483647
    v4: i32 = trunc v3
    v5: i1 = icmp eq v2, v4
    v6: i32 = zext v5
    v7: i64 = mul global_id(0), 4
    v8: ptr = ptr_add arg(1), v7
    store(align 4) v8, v6
    return
