// Each side computes the address for itself.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    place: i64 = mul global_id(0), 4
    from: ptr = ptr_add arg(0), place
    x: i32 = load(align 4) from
    is_zero: i1 = icmp eq x, 0:i32
    branch is_zero, one, other
one:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, 7:i32
    jump done
other:
    bytes: i64 = mul global_id(0), 4
    also: ptr = ptr_add arg(1), bytes
    store(align 4) also, x
    jump done
done:
    return
----
// body
b0:
    v0: i64 = mul global_id(0), 4
    v1: ptr = ptr_add arg(0), v0
    v2: i32 = load(align 4) v1
    v3: i1 = icmp eq v2, 0:i32
    v4: ptr = ptr_add arg(1), v0
    branch v3, b1, b2
b1:
    jump b3(7:i32)
b2:
    jump b3(v2)
b3(v5: i32):
    store(align 4) v4, v5
    return
