// AVX-512 can.
// for: x86-64-v4
// run: BODY vectorise form-loops loop-over-lanes
// show: llvm.cttz store
kernel rank 1
param read size 1 align 1
param write size 1 align 1
entry:
    offset: i64 = mul global_id(0), 1
    to: ptr = ptr_add arg(1), offset
    old: i8 = load(align 1) to
    square: i8 = mul old, old
    cube: i8 = mul square, old
    is_wanted: i1 = icmp eq cube, 0:i8
    branch is_wanted, fetch, done
fetch:
    store(align 1) to, 1:i8
    jump done
done:
    return
----
unchanged
