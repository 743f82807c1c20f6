// Each column of the right operand is a row in memory, so the packer loads a few rounds side by side.
// show: i16
kernel rank 2
param read
param read
param write
entry:
    jump round(0, 0.0:float)
round(k: i64, sum: float):
    left_row: i64 = mul global_id(0), 4096
    left_column: i64 = mul k, 4
    left_offset: i64 = add left_row, left_column
    left: ptr = ptr_add arg(0), left_offset
    right_row: i64 = mul k, 2
    column: i64 = mul global_id(1), 4096
    right_offset: i64 = add right_row, column
    right: ptr = ptr_add arg(1), right_offset
    x: float = load(align 4) left
    short: i16 = load(align 2) right
    y: float = sitofp short
    product: float = fmul x, y
    more: float = fadd sum, product
    next: i64 = add k, 1
    again: i1 = icmp ult next, shape(0, 0)
    branch again, round(next, more), done(more)
done(total: float):
    own_row: i64 = mul global_id(0), 4096
    own_column: i64 = mul global_id(1), 4
    own_offset: i64 = add own_row, own_column
    own: ptr = ptr_add arg(2), own_offset
    store(align 4) own, total
    return
----
// packer
    v0: i16 = load(align 2) v1
    v2: i16 = load(align 2) v3
    v4: i16 = load(align 2) v5
    v6: i16 = load(align 2) v7
    v8: i16 = load(align 2) v9
// packed
