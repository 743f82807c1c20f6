// All but the first items have every tap.
// show: body
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    jump round(0)
round(k: i64):
    has_tap: i1 = icmp ule k, global_id(0)
    branch has_tap, tap, next
tap:
    index: i64 = sub global_id(0), k
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: i32 = load(align 4) from
    store(align 4) arg(1), x
    jump next
next:
    more: i64 = add k, 1
    again: i1 = icmp ult more, field(2, 0)
    branch again, round(more), done
done:
    return
----
// body
b0:
    jump b1(0)
b1(v0: i64):
    v1: i64 = sub global_id(0), v0
    v2: i64 = mul v1, 4
    v3: ptr = ptr_add arg(0), v2
    v4: i32 = load(align 4) v3
    store(align 4) arg(1), v4
    v5: i64 = add v0, 1
    v6: i1 = icmp ult v5, field(2, 0)
    branch v6, b1(v5), b2
b2:
    return
