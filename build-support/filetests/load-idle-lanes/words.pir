// It can load words under one.
// run: BODY vectorise load-idle-lanes form-loops
// show: llvm.usub.sat
kernel rank 1
param read size 4 align 4
param write size 4 align 4
entry:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    old: i32 = load(align 4) to
    is_wanted: i1 = icmp eq old, 0:i32
    branch is_wanted, fetch, done(old)
fetch:
    from: ptr = ptr_add arg(0), offset
    x: i32 = load(align 4) from
    jump done(x)
done(new: i32):
    store(align 4) to, new
    return
----
unchanged
