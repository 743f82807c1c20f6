// A device whose division may be inexact divides doubles.
// for: opencl f64-division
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
    v1: double = fpext v0
    v2: double = fpext 3.0:float
    v3: double = fdiv v1, v2
    v4: float = fptrunc v3
    store(align 4) arg(0), v4
    return
