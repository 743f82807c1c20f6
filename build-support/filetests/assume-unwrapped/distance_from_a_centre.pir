// Half of the items may lie on either side.
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    left: i64 = sub global_id(0), field(2, 0)
    index: i64 = llvm.abs left
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: i32 = load(align 4) from
    store(align 4) arg(1), x
    return
----
unchanged
