// The sign of a NaN would show.
// for: cuda
param write
entry:
    x: float = load(align 4) arg(0)
    y: float = fneg x
    store(align 4) arg(0), y
    return
----
// body
b0:
    v0: float = load(align 4) arg(0)
    v1: i32 = bitcast v0
    v2: i32 = xor v1, -2147483648:i32
    v3: float = bitcast v2
    store(align 4) arg(0), v3
    return
