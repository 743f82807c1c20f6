// The fast mode takes the device's own.
// for: vulkan
kernel float fast
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = fdiv x, 3.0:float
    store(align 4) arg(0), y
    return
----
unchanged
