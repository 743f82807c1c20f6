// The body is short enough for four rows once its unrolled sum is a loop again.
// show: fadd
kernel rank 2 float fast
param read
param read
param write
entry:
    left_row: i64 = mul global_id(0), shape(0, 0)
    left_start: ptr = ptr_add arg(0), left_row
    right_row: i64 = mul global_id(1), shape(1, 0)
    right_start: ptr = ptr_add arg(1), right_row
    jump round(0, 0.0:float)
round(k: i64, sum0: float):
    floats: i64 = mul k, 128
    left0: ptr = ptr_add left_start, floats
    bytes: i64 = mul k, 32
    right0: ptr = ptr_add right_start, bytes
// repeat 32
    x$this: float = load(align 4) left$this
    step$this: i8 = load(align 1) right$this
    weight$this: float = sitofp step$this
    product$this: float = fmul x$this, weight$this
    sum$next: float = fadd sum$this, product$this
    left$next: ptr = ptr_add left$this, 4
    right$next: ptr = ptr_add right$this, 1
// end
    next: i64 = add k, 1
    again: i1 = icmp ult next, shape(2, 0)
    branch again, round(next, sum32), done
done:
    row: i64 = mul global_id(0), 1024
    index: i64 = add row, global_id(1)
    to_offset: i64 = mul index, 4
    to: ptr = ptr_add arg(2), to_offset
    store(align 4) to, sum32
    return
----
// rows
    v0: float = fadd v1, v2
    v3: float = fadd v4, v5
    v6: float = fadd v7, v8
    v9: float = fadd v10, v11
    v12: float = fadd v0, v13
    v14: float = fadd v3, v15
    v16: float = fadd v6, v17
    v18: float = fadd v9, v19
