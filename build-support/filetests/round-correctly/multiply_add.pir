// Vulkan need not fuse, so the item tries whether it does.
// for: vulkan
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = llvm.fma x, x, 3.0:float
    store(align 4) arg(0), y
    return
----
// body
b0:
    v0: i64 = lshr given(ticket), 32
    v1: i32 = trunc v0
    v2: i32 = add v1, 1065353217:i32
    v3: float = bitcast v2
    v4: i32 = add v1, 1065353218:i32
    v5: float = bitcast v4
    v6: float = fneg v5
    v7: float = llvm.fma v3, v3, v6
    v8: i1 = fcmp olt 0.0:float, v7
    branch v8, b1, b2
b1:
    v9: float = load(align 4) arg(0)
    v10: float = llvm.fma v9, v9, 3.0:float
    store(align 4) arg(0), v10
    jump b3
b2:
    v11: float = load(align 4) arg(0)
    v12: float = call(inlined_soft_fmaf) v11, v11, 3.0:float
    store(align 4) arg(0), v12
    jump b3
b3:
    return
