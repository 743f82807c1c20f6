// SPIR-V promises too little of its own.
// for: vulkan
kernel float fast
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = call(expf) x
    store(align 4) arg(0), y
    return
----
// body
b0:
    v0: float = load(align 4) arg(0)
    v1: float = call(inlined_expf) v0
    store(align 4) arg(0), v1
    return
