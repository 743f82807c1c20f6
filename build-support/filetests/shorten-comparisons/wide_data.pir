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
// body
b0:
    v0: i32 = trunc global_id(0)
    v1: i32 = trunc extent(0)
    v2: i32 = add v0, v1
    v3: i32 = and v2, 1:i32
    v4: i64 = llvm.umin field(2, 0), 2147483647
    v5: i32 = trunc v4
    v6: i1 = icmp eq v3, v5
    v7: i32 = zext v6
    v8: i64 = mul global_id(0), 4
    v9: ptr = ptr_add arg(1), v8
    store(align 4) v9, v7
    return
