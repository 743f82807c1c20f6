// No access is a gather, but the vectors would divide to find the border.
// show: body
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    column: i64 = urem global_id(0), field(2, 0)
    is_border: i1 = icmp eq column, 0
    branch is_border, done, inner
inner:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    store(align 4) to, 1:i32
    jump done
done:
    return
----
// body
b0:
    v0: i1 = icmp eq local_id(0), 0
    branch v0, b1, b2
b2:
    v1: i64 = mul global_id(0), 4
    v2: ptr = ptr_add arg(1), v1
    store(align 4) v2, 1:i32
    jump b1
b1:
    return
// width
