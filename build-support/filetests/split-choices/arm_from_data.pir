// That arm would still be a gather.
// run: BODY vectorise split-choices form-loops
// show: load
kernel rank 1
param read
param write
param value size 8 align 8
entry:
    offset: i64 = mul global_id(0), 4
    to: ptr = ptr_add arg(1), offset
    old: i32 = load(align 4) to
    is_first: i1 = icmp eq old, 0:i32
    other: i64 = zext old
    index: i64 = select is_first, global_id(0), other
    bytes: i64 = mul index, 4
    from: ptr = ptr_add arg(0), bytes
    x: float = load(align 4) from
    square: float = fmul x, x
    root: float = llvm.sqrt square
    store(align 4) to, root
    return
----
unchanged
