// A device whose division may be inexact gets the library's.
// for: opencl soft-division
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = fdiv x, 3.0:float
    store(align 4) arg(0), y
    return
----
// body
b0:
    v0: float = load(align 4) arg(0)
    v1: float = call(inlined_soft_divf) v0, 3.0:float
    store(align 4) arg(0), v1
    return
