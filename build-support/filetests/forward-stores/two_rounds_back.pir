// It is not the last round that stored it.
param write
param value size 8 align 8
entry:
    jump round(2)
round(k: i64):
    offset: i64 = mul k, 4
    place: ptr = ptr_add arg(0), offset
    before: ptr = ptr_add place, -8
    x: float = load(align 4) before
    y: float = fmul x, x
    store(align 4) place, y
    next: i64 = add k, 1
    again: i1 = icmp ult next, field(1, 0)
    branch again, round(next), done
done:
    return
----
unchanged
