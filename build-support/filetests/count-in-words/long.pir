// It is counted in two halves.
// for: vulkan
param write size 8 align 8
entry:
    x: i64 = load(align 8) arg(0)
    y: i64 = llvm.ctlz x
    store(align 8) arg(0), y
    return
----
// body
b0:
    v0: i64 = load(align 8) arg(0)
    v1: i32 = trunc v0
    v2: i64 = lshr v0, 32
    v3: i32 = trunc v2
    v4: i32 = llvm.ctlz v3
    v5: i32 = llvm.ctlz v1
    v6: i32 = add v4, v5
    v7: i1 = icmp eq v3, 0:i32
    v8: i32 = select v7, v6, v4
    v9: i64 = zext v8
    store(align 8) arg(0), v9
    return
