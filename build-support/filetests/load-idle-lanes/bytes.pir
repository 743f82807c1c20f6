// AVX2 cannot load bytes under a mask, so the array's bounds decide, and not the mask.
// run: BODY vectorise load-idle-lanes form-loops
// show: llvm.usub.sat
kernel rank 1
param read size 1 align 1
param write size 1 align 1
entry:
    offset: i64 = mul global_id(0), 1
    to: ptr = ptr_add arg(1), offset
    old: i8 = load(align 1) to
    is_wanted: i1 = icmp eq old, 0:i8
    branch is_wanted, fetch, done(old)
fetch:
    from: ptr = ptr_add arg(0), offset
    x: i8 = load(align 1) from
    jump done(x)
done(new: i8):
    store(align 1) to, new
    return
----
// body
    v0: i64 = llvm.usub.sat shape(0, 0), 31
    v1: i64 = llvm.usub.sat shape(0, 0), 15
    v2: i64 = llvm.usub.sat shape(0, 0), 7
    v3: i64 = llvm.usub.sat shape(0, 0), 3
