// The start of an array has one memory and needs no index.
// for: opencl
param local
entry:
    store(align 4) arg(0), 1:i32
    return
----
unchanged
