// A pointer into one of two arrays becomes a tagged number, and the access tests the tag.
// for: opencl
param write
param write
entry:
    is_low: i1 = icmp ult global_id(0), shape(0, 0)
    to: ptr = select is_low, arg(0), arg(1)
    store(align 4) to, 1:i32
    return
----
// body
b0:
    v0: i1 = icmp ult global_id(0), shape(0, 0)
    v1: i64 = select v0, 140737488355328, 175921860444160
    v2: i64 = shl v1, 3
    v3: i64 = lshr v2, 48
    v4: i1 = icmp eq v3, 4
    branch v4, b1, b2
b1:
    v5: i64 = shl v1, 1
    v6: i64 = and v5, 70368744177663
    v7: i64 = lshr given(offset(0)), 2
    v8: i64 = add v6, v7
    v9: i64 = mul v8, 4
    v10: ptr = ptr_add arg(0), v9
    store(align 4) v10, 1:i32
    jump b3
b2:
    v11: i64 = shl v1, 1
    v12: i64 = and v11, 70368744177663
    v13: i64 = lshr given(offset(1)), 2
    v14: i64 = add v12, v13
    v15: i64 = mul v14, 4
    v16: ptr = ptr_add arg(1), v15
    store(align 4) v16, 1:i32
    jump b3
b3:
    return
