// Only a long quotient or a special value is left to the C library.
param value
entry:
    x: float = uitofp global_id(0)
    rest: float = frem x, field(0, 0):float
    return rest
----
// body
b0:
    v0: float = uitofp global_id(0)
    v1: float = llvm.fabs v0
    v2: float = llvm.fabs field(0, 0):float
    v3: float = exact fdiv v1, v2
    v4: i32 = fptosi v3
    v5: float = sitofp v4
    v6: i32 = bitcast v2
    v7: i32 = and v6, -4096:i32
    v8: float = bitcast v7
    v9: float = exact fsub v2, v8
    v10: float = exact fmul v5, v8
    v11: float = exact fsub v1, v10
    v12: float = exact fmul v5, v9
    v13: float = exact fsub v11, v12
    v14: i1 = fcmp olt v3, 4096.0:float
    v15: i1 = fcmp ole 0.0:float, v13
    v16: float = llvm.copysign v13, v0
    v17: i1 = and v14, v15
    branch v17, b1(v16), b2
rare b2:
    v18: float = llvm.fabs v0
    v19: double = fpext v18
    v20: float = llvm.fabs field(0, 0):float
    v21: double = fpext v20
    v22: double = exact fdiv v19, v21
    v23: i32 = fptosi v22
    v24: double = sitofp v23
    v25: double = exact fmul v24, v21
    v26: double = exact fsub v19, v25
    v27: i1 = fcmp olt v22, 33554432.0:double
    v28: i1 = fcmp ole 0.0:double, v26
    v29: float = fptrunc v26
    v30: float = llvm.copysign v29, v0
    v31: i1 = and v27, v28
    branch v31, b1(v30), b3
rare b3:
    v32: float = frem v0, field(0, 0):float
    jump b1(v32)
b1(v33: float):
    return v33
