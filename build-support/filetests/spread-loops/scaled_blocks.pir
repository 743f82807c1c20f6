// The unrolled sum is a loop again, and the lanes are combined once, after the last block.
// show: spread
kernel rank 1 float fast
param read
param write
entry:
    row: i64 = mul global_id(0), shape(0, 0)
    start: ptr = ptr_add arg(0), row
    jump round(0, 0.0:float)
round(k: i64, total: float):
    bytes: i64 = mul k, 64
    at0: ptr = ptr_add start, bytes
    scale: float = uitofp k
    sum0: float = load(align 4) at0
// repeat 15
    at$next: ptr = ptr_add at$this, 4
    x$next: float = load(align 4) at$next
    sum$next: float = fadd sum$this, x$next
// end
    scaled: float = fmul sum15, scale
    more: float = fadd total, scaled
    next: i64 = add k, 1
    again: i1 = icmp ult next, shape(1, 0)
    branch again, round(next, more), done(more)
done(result: float):
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, result
    return
----
// spread
b0:
    v0: i64 = mul global_id(0), shape(0, 0)
    jump b1(0, -0.0:float)
b1(v1: i64, v2: float):
    v3: float = uitofp v1
    jump b2(0, -0.0:float)
b2(v4: i64, v5: float):
    v6: i64 = add v4, lane
    v7: i64 = mul v1, 64
    v8: i64 = add v0, v7
    v9: i64 = mul v6, 4
    v10: i64 = add v8, v9
    v11: ptr = ptr_add arg(0), v10
    v12: float = load(align 1) v11
    v13: float = fadd v5, v12
    v14: i64 = add v4, lane_count
    v15: i1 = icmp eq v14, 16
    branch v15, b3(v13), b2(v14, v13)
b3(v16: float):
    v17: float = fadd -0.0:float, v16
    v18: float = fmul v17, v3
    v19: float = fadd v2, v18
    v20: i64 = add v1, 1
    v21: i1 = icmp ult v20, shape(1, 0)
    branch v21, b1(v20, v19), b4(v19)
b4(v22: float):
    v23: float = reduce fadd 0.0:float, v22
    jump b5(v23)
b5(v24: float):
    v25: i64 = mul global_id(0), 4
    v26: ptr = ptr_add arg(1), v25
    store(align 4) v26, v24
    return
