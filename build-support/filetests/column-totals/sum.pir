// Neighbouring items add to neighbouring totals, which lie in a slot for the time of a tile.
kernel rank 1
param read
param reduce rank 2
entry:
    place: i64 = mul global_id(0), 4
    from: ptr = ptr_add arg(0), place
    x: i32 = load(align 4) from
    before: i32 = load(align 4) arg(1)
    after: i32 = add before, x
    store(align 4) arg(1), after
    return
----
// body
slot group size 128 align 4 interleaved
b0:
    v0: i64 = mul global_id(0), 4
    v1: ptr = ptr_add arg(0), v0
    v2: i32 = load(align 4) v1
    v3: i64 = mul column(0), 4
    v4: ptr = ptr_add private(0), v3
    v5: i32 = load(align 4) v4
    v6: i32 = add v5, v2
    store(align 4) v4, v6
    return
// before
slot group size 128 align 4 interleaved
b0:
    jump b1(0)
b1(v0: i64):
    v1: i64 = mul v0, 4
    v2: ptr = ptr_add arg(1), v1
    v3: ptr = ptr_add v2, 4
    v4: ptr = ptr_add v2, 8
    v5: ptr = ptr_add v2, 12
    v6: ptr = ptr_add v2, 16
    v7: ptr = ptr_add v2, 20
    v8: ptr = ptr_add v2, 24
    v9: ptr = ptr_add v2, 28
    v10: ptr = ptr_add v2, 32
    v11: ptr = ptr_add v2, 36
    v12: ptr = ptr_add v2, 40
    v13: ptr = ptr_add v2, 44
    v14: ptr = ptr_add v2, 48
    v15: ptr = ptr_add v2, 52
    v16: ptr = ptr_add v2, 56
    v17: ptr = ptr_add v2, 60
    v18: ptr = ptr_add v2, 64
    v19: ptr = ptr_add v2, 68
    v20: ptr = ptr_add v2, 72
    v21: ptr = ptr_add v2, 76
    v22: ptr = ptr_add v2, 80
    v23: ptr = ptr_add v2, 84
    v24: ptr = ptr_add v2, 88
    v25: ptr = ptr_add v2, 92
    v26: ptr = ptr_add v2, 96
    v27: ptr = ptr_add v2, 100
    v28: ptr = ptr_add v2, 104
    v29: ptr = ptr_add v2, 108
    v30: ptr = ptr_add v2, 112
    v31: ptr = ptr_add v2, 116
    v32: ptr = ptr_add v2, 120
    v33: ptr = ptr_add v2, 124
    v34: i32 = load(align 4) v2
    v35: i32 = load(align 4) v3
    v36: i32 = load(align 4) v4
    v37: i32 = load(align 4) v5
    v38: i32 = load(align 4) v6
    v39: i32 = load(align 4) v7
    v40: i32 = load(align 4) v8
    v41: i32 = load(align 4) v9
    v42: i32 = load(align 4) v10
    v43: i32 = load(align 4) v11
    v44: i32 = load(align 4) v12
    v45: i32 = load(align 4) v13
    v46: i32 = load(align 4) v14
    v47: i32 = load(align 4) v15
    v48: i32 = load(align 4) v16
    v49: i32 = load(align 4) v17
    v50: i32 = load(align 4) v18
    v51: i32 = load(align 4) v19
    v52: i32 = load(align 4) v20
    v53: i32 = load(align 4) v21
    v54: i32 = load(align 4) v22
    v55: i32 = load(align 4) v23
    v56: i32 = load(align 4) v24
    v57: i32 = load(align 4) v25
    v58: i32 = load(align 4) v26
    v59: i32 = load(align 4) v27
    v60: i32 = load(align 4) v28
    v61: i32 = load(align 4) v29
    v62: i32 = load(align 4) v30
    v63: i32 = load(align 4) v31
    v64: i32 = load(align 4) v32
    v65: i32 = load(align 4) v33
    v66: i64 = mul v0, 128
    v67: ptr = ptr_add private(0), v66
    v68: ptr = ptr_add v67, 4
    v69: ptr = ptr_add v67, 8
    v70: ptr = ptr_add v67, 12
    v71: ptr = ptr_add v67, 16
    v72: ptr = ptr_add v67, 20
    v73: ptr = ptr_add v67, 24
    v74: ptr = ptr_add v67, 28
    v75: ptr = ptr_add v67, 32
    v76: ptr = ptr_add v67, 36
    v77: ptr = ptr_add v67, 40
    v78: ptr = ptr_add v67, 44
    v79: ptr = ptr_add v67, 48
    v80: ptr = ptr_add v67, 52
    v81: ptr = ptr_add v67, 56
    v82: ptr = ptr_add v67, 60
    v83: ptr = ptr_add v67, 64
    v84: ptr = ptr_add v67, 68
    v85: ptr = ptr_add v67, 72
    v86: ptr = ptr_add v67, 76
    v87: ptr = ptr_add v67, 80
    v88: ptr = ptr_add v67, 84
    v89: ptr = ptr_add v67, 88
    v90: ptr = ptr_add v67, 92
    v91: ptr = ptr_add v67, 96
    v92: ptr = ptr_add v67, 100
    v93: ptr = ptr_add v67, 104
    v94: ptr = ptr_add v67, 108
    v95: ptr = ptr_add v67, 112
    v96: ptr = ptr_add v67, 116
    v97: ptr = ptr_add v67, 120
    v98: ptr = ptr_add v67, 124
    store(align 4) v67, v34
    store(align 4) v68, v35
    store(align 4) v69, v36
    store(align 4) v70, v37
    store(align 4) v71, v38
    store(align 4) v72, v39
    store(align 4) v73, v40
    store(align 4) v74, v41
    store(align 4) v75, v42
    store(align 4) v76, v43
    store(align 4) v77, v44
    store(align 4) v78, v45
    store(align 4) v79, v46
    store(align 4) v80, v47
    store(align 4) v81, v48
    store(align 4) v82, v49
    store(align 4) v83, v50
    store(align 4) v84, v51
    store(align 4) v85, v52
    store(align 4) v86, v53
    store(align 4) v87, v54
    store(align 4) v88, v55
    store(align 4) v89, v56
    store(align 4) v90, v57
    store(align 4) v91, v58
    store(align 4) v92, v59
    store(align 4) v93, v60
    store(align 4) v94, v61
    store(align 4) v95, v62
    store(align 4) v96, v63
    store(align 4) v97, v64
    store(align 4) v98, v65
    v99: i64 = add v0, 1
    v100: i1 = icmp ult v99, 1
    branch v100, b1(v99), b2
b2:
    return
// after
slot group size 128 align 4 interleaved
b0:
    jump b1(0)
b1(v0: i64):
    v1: i64 = mul v0, 128
    v2: ptr = ptr_add private(0), v1
    v3: ptr = ptr_add v2, 4
    v4: ptr = ptr_add v2, 8
    v5: ptr = ptr_add v2, 12
    v6: ptr = ptr_add v2, 16
    v7: ptr = ptr_add v2, 20
    v8: ptr = ptr_add v2, 24
    v9: ptr = ptr_add v2, 28
    v10: ptr = ptr_add v2, 32
    v11: ptr = ptr_add v2, 36
    v12: ptr = ptr_add v2, 40
    v13: ptr = ptr_add v2, 44
    v14: ptr = ptr_add v2, 48
    v15: ptr = ptr_add v2, 52
    v16: ptr = ptr_add v2, 56
    v17: ptr = ptr_add v2, 60
    v18: ptr = ptr_add v2, 64
    v19: ptr = ptr_add v2, 68
    v20: ptr = ptr_add v2, 72
    v21: ptr = ptr_add v2, 76
    v22: ptr = ptr_add v2, 80
    v23: ptr = ptr_add v2, 84
    v24: ptr = ptr_add v2, 88
    v25: ptr = ptr_add v2, 92
    v26: ptr = ptr_add v2, 96
    v27: ptr = ptr_add v2, 100
    v28: ptr = ptr_add v2, 104
    v29: ptr = ptr_add v2, 108
    v30: ptr = ptr_add v2, 112
    v31: ptr = ptr_add v2, 116
    v32: ptr = ptr_add v2, 120
    v33: ptr = ptr_add v2, 124
    v34: i32 = load(align 4) v2
    v35: i32 = load(align 4) v3
    v36: i32 = load(align 4) v4
    v37: i32 = load(align 4) v5
    v38: i32 = load(align 4) v6
    v39: i32 = load(align 4) v7
    v40: i32 = load(align 4) v8
    v41: i32 = load(align 4) v9
    v42: i32 = load(align 4) v10
    v43: i32 = load(align 4) v11
    v44: i32 = load(align 4) v12
    v45: i32 = load(align 4) v13
    v46: i32 = load(align 4) v14
    v47: i32 = load(align 4) v15
    v48: i32 = load(align 4) v16
    v49: i32 = load(align 4) v17
    v50: i32 = load(align 4) v18
    v51: i32 = load(align 4) v19
    v52: i32 = load(align 4) v20
    v53: i32 = load(align 4) v21
    v54: i32 = load(align 4) v22
    v55: i32 = load(align 4) v23
    v56: i32 = load(align 4) v24
    v57: i32 = load(align 4) v25
    v58: i32 = load(align 4) v26
    v59: i32 = load(align 4) v27
    v60: i32 = load(align 4) v28
    v61: i32 = load(align 4) v29
    v62: i32 = load(align 4) v30
    v63: i32 = load(align 4) v31
    v64: i32 = load(align 4) v32
    v65: i32 = load(align 4) v33
    v66: i64 = mul v0, 4
    v67: ptr = ptr_add arg(1), v66
    v68: ptr = ptr_add v67, 4
    v69: ptr = ptr_add v67, 8
    v70: ptr = ptr_add v67, 12
    v71: ptr = ptr_add v67, 16
    v72: ptr = ptr_add v67, 20
    v73: ptr = ptr_add v67, 24
    v74: ptr = ptr_add v67, 28
    v75: ptr = ptr_add v67, 32
    v76: ptr = ptr_add v67, 36
    v77: ptr = ptr_add v67, 40
    v78: ptr = ptr_add v67, 44
    v79: ptr = ptr_add v67, 48
    v80: ptr = ptr_add v67, 52
    v81: ptr = ptr_add v67, 56
    v82: ptr = ptr_add v67, 60
    v83: ptr = ptr_add v67, 64
    v84: ptr = ptr_add v67, 68
    v85: ptr = ptr_add v67, 72
    v86: ptr = ptr_add v67, 76
    v87: ptr = ptr_add v67, 80
    v88: ptr = ptr_add v67, 84
    v89: ptr = ptr_add v67, 88
    v90: ptr = ptr_add v67, 92
    v91: ptr = ptr_add v67, 96
    v92: ptr = ptr_add v67, 100
    v93: ptr = ptr_add v67, 104
    v94: ptr = ptr_add v67, 108
    v95: ptr = ptr_add v67, 112
    v96: ptr = ptr_add v67, 116
    v97: ptr = ptr_add v67, 120
    v98: ptr = ptr_add v67, 124
    store(align 4) v67, v34
    store(align 4) v68, v35
    store(align 4) v69, v36
    store(align 4) v70, v37
    store(align 4) v71, v38
    store(align 4) v72, v39
    store(align 4) v73, v40
    store(align 4) v74, v41
    store(align 4) v75, v42
    store(align 4) v76, v43
    store(align 4) v77, v44
    store(align 4) v78, v45
    store(align 4) v79, v46
    store(align 4) v80, v47
    store(align 4) v81, v48
    store(align 4) v82, v49
    store(align 4) v83, v50
    store(align 4) v84, v51
    store(align 4) v85, v52
    store(align 4) v86, v53
    store(align 4) v87, v54
    store(align 4) v88, v55
    store(align 4) v89, v56
    store(align 4) v90, v57
    store(align 4) v91, v58
    store(align 4) v92, v59
    store(align 4) v93, v60
    store(align 4) v94, v61
    store(align 4) v95, v62
    store(align 4) v96, v63
    store(align 4) v97, v64
    store(align 4) v98, v65
    v99: i64 = add v0, 1
    v100: i1 = icmp ult v99, 1
    branch v100, b1(v99), b2
b2:
    return
