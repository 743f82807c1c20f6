// Neither store has a mask.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    place: i64 = mul global_id(0), 4
    from: ptr = ptr_add arg(0), place
    x: i32 = load(align 4) from
    is_zero: i1 = icmp eq field(2, 0), 0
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
unchanged
