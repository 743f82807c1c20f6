// The array is one of words, and other items may be changing the rest of this one.
// for: vulkan
param local
entry:
    old: i32 = atomic(add) arg(0), 1:i32
    second: ptr = ptr_add arg(0), 5
    store(align 1) second, 7:i8
    return
----
// body
b0:
    v0: i32 = atomic(add) arg(0), 1:i32
    v1: ptr = ptr_add arg(0), 4
    v2: i32 = atomic(load) v1
    jump b1(v2)
b1(v3: i32):
    v4: i32 = lshr v3, 8:i32
    v5: i8 = trunc v4
    v6: i8 = xor v5, 7:i8
    v7: i32 = zext v6
    v8: i32 = shl v7, 8:i32
    v9: i32 = xor v3, v8
    v10: i1 = icmp ne v9, v3
    branch v10, b2, b3
b2:
    v11: i32 = atomic(cmpxchg) v1, v3, v9
    v12: i1 = icmp eq v11, v3
    branch v12, b3, b1(v11)
b3:
    return
