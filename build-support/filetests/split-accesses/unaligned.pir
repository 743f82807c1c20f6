// A word that may lie anywhere is read by its bytes.
// for: vulkan
param read size 2 align 1
param write size 2 align 2
entry:
    x: i16 = load(align 1) arg(0)
    store(align 2) arg(1), x
    return
----
// body
b0:
    v0: i8 = load(align 1) arg(0)
    v1: ptr = ptr_add arg(0), 1
    v2: i8 = load(align 1) v1
    v3: i16 = zext v0
    v4: i16 = zext v2
    v5: i16 = shl v4, 8:i16
    v6: i16 = or v3, v5
    store(align 2) arg(1), v6
    return
