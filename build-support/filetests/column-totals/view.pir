// All items share the first element of a view.
kernel rank 1
param read
param write
entry:
    place: i64 = mul global_id(0), 4
    from: ptr = ptr_add arg(0), place
    x: i32 = load(align 4) from
    before: i32 = load(align 4) arg(1)
    after: i32 = add before, x
    store(align 4) arg(1), after
    return
----
unchanged
