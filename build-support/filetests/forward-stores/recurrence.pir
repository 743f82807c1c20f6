// Only the first round loads.
param write
param value size 8 align 8
entry:
    jump round(2)
round(k: i64):
    offset: i64 = mul k, 4
    place: ptr = ptr_add arg(0), offset
    before: ptr = ptr_add place, -4
    x: float = load(align 4) before
    y: float = fmul x, x
    store(align 4) place, y
    next: i64 = add k, 1
    again: i1 = icmp ult next, field(1, 0)
    branch again, round(next), done
done:
    return
----
// body
b0:
    v0: ptr = ptr_add arg(0), 4
    v1: float = load(align 4) v0
    jump b1(2, v1)
b1(v2: i64, v3: float):
    v4: i64 = mul v2, 4
    v5: ptr = ptr_add arg(0), v4
    v6: float = fmul v3, v3
    store(align 4) v5, v6
    v7: i64 = add v2, 1
    v8: i1 = icmp ult v7, field(1, 0)
    branch v8, b1(v7, v6), b2
b2:
    return
