// Each item adds to the total with its index.
kernel rank 1 group [8]
param read
param reduce rank 2
entry:
    place: i64 = mul global_id(0), 4
    from: ptr = ptr_add arg(0), place
    x: i32 = load(align 4) from
    before: i32 = load(align 4) arg(1)
    after: i32 = add before, x
    store(align 4) arg(1), after
    barrier(site 0)
    return
----
// body
b0:
    v0: i64 = mul local_linear_id, 4
    v1: ptr = ptr_add arg(1), v0
    v2: i64 = mul global_id(0), 4
    v3: ptr = ptr_add arg(0), v2
    v4: i32 = load(align 4) v3
    v5: i32 = load(align 4) v1
    v6: i32 = add v5, v4
    store(align 4) v1, v6
    barrier(site 0)
    return
