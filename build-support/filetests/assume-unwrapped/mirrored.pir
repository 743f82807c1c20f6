// Only the first items are reflected.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    left: i64 = add global_id(0), -1
    index: i64 = llvm.abs left
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: i32 = load(align 4) from
    store(align 4) arg(1), x
    return
----
// body
b0:
    v0: i64 = add global_id(0), -1
    v1: i64 = mul v0, 4
    v2: ptr = ptr_add arg(0), v1
    v3: i32 = load(align 4) v2
    store(align 4) arg(1), v3
    return
// proof
b0:
    v0: i64 = add tile_end(0), -1
    v1: i1 = icmp sle 0, v0
    v2: i64 = add tile_start(0), -1
    v3: i1 = llvm.sadd.with.overflow tile_start(0), -1
    v4: i1 = xor v3, true
    v5: i1 = llvm.sadd.with.overflow v0, -1
    v6: i1 = xor v5, true
    v7: i1 = and v1, v4
    v8: i1 = and v7, v6
    v9: i1 = icmp sle 0, v2
    v10: i1 = and v8, v9
    return v10
