// Not every item writes.
// for: cuda
// show: facts overwritten
param write
entry:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(0), offset
    is_first: i1 = icmp eq global_id(0), 0
    branch is_first, write, done
write:
    store(align 4) to, 1:i32
    jump done
done:
    return
----
unchanged
