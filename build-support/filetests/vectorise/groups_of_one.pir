// A row of one item has no use for lanes, and LLVM may then vectorise that item's own loops.
// run: close-loops vectorise form-loops
kernel rank 1 group [1]
param write
entry:
    offset: i64 = mul group_id(0), 4
    own: ptr = ptr_add arg(0), offset
    store(align 4) own, 1:i32
    return
----
// facts
Full(Lanes { width: 1, parts: 1 })
only one item runs
