// Vulkan counts a word itself.
// for: vulkan
param write size 8 align 8
entry:
    x: i32 = load(align 8) arg(0)
    y: i32 = llvm.ctlz x
    store(align 8) arg(0), y
    return
----
unchanged
