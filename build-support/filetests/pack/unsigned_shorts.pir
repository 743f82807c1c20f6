// These don't fit the signed halves of a word.
// show: dot mul
kernel rank 2
param read size 1 align 1
param read size 1 align 1
param write
entry:
    row: i64 = mul global_id(0), 512
    left: ptr = ptr_add arg(0), row
    column: i64 = mul global_id(1), 512
    right: ptr = ptr_add arg(1), column
    jump round(0, 0:i32)
round(k: i64, sum: i32):
    offset: i64 = mul k, 2
    p: ptr = ptr_add left, offset
    q: ptr = ptr_add right, offset
    x: i16 = load(align 1) p
    y: i16 = load(align 1) q
    wide_x: i32 = zext x
    wide_y: i32 = sext y
    product: i32 = mul wide_x, wide_y
    more: i32 = add sum, product
    next: i64 = add k, 1
    again: i1 = icmp ult next, shape(0, 0)
    branch again, round(next, more), done(more)
done(total: i32):
    index: i64 = add row, global_id(1)
    bytes: i64 = mul index, 4
    to: ptr = ptr_add arg(2), bytes
    store(align 4) to, total
    return
----
// packer
    v0: i64 = mul global_id(1), 512
    v1: i64 = mul v2, 2
    v3: i64 = mul lane_count, 4
    v4: i64 = mul lane, 4
    v5: i64 = mul v6, 2
    v7: i64 = mul lane_count, 4
    v8: i64 = mul lane, 4
// packed
    v0: i64 = mul global_id(0), 512
    v1: i64 = mul v2, 2
    v3: i64 = mul lane_count, 4
    v4: i64 = mul lane, 4
    v5: i32 = mul v6, v7
    v8: i64 = mul v9, 4
