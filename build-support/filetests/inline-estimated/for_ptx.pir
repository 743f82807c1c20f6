// PTX has an instruction for it.
// for: cuda
kernel float fast
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = call(expf) x
    store(align 4) arg(0), y
    return
----
unchanged
