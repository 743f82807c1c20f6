// The later store may hit the same place, and must stay the later one.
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
    store(align 4) arg(1), 1:i32
    jump done
done:
    return
----
unchanged
