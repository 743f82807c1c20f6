// Only arithmetic sees it, which takes the negation for free.
// for: cuda
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = fneg x
    z: float = fmul y, 3.0:float
    store(align 4) arg(0), z
    return
----
unchanged
