// Every language has a division.
// for: opencl
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = fdiv x, 3.0:float
    store(align 4) arg(0), y
    return
----
unchanged
