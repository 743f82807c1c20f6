// The terms must keep their order.
// show: reduce
kernel rank 1 float strict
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
unchanged
