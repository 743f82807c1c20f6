; Functions that are linked into every kernel crate before inlining.

; Takes the place of a call that panics: the site, then the values of its message.
declare void @precast.panic(i64, i64, i64, i64) cold noreturn nounwind nomerge memory(inaccessiblemem: write)

; Linking takes a declaration only if something uses it.
@precast.keep = linkonce_odr constant ptr @precast.panic
@llvm.used = appending global [1 x ptr] [ptr @precast.keep], section "llvm.metadata"

; A kernel runs on many processors, so libraries must take their portable path.
define i1 @precast.no_feature() {
  ret i1 false
}

; The libm crate has inline assembly and run-time dispatch for these.
declare float @llvm.sqrt.f32(float)
declare double @llvm.sqrt.f64(double)
declare float @llvm.fma.f32(float, float, float)
declare double @llvm.fma.f64(double, double, double)

define float @precast.sqrtf(float %x) {
  %root = call float @llvm.sqrt.f32(float %x)
  ret float %root
}

define double @precast.sqrt(double %x) {
  %root = call double @llvm.sqrt.f64(double %x)
  ret double %root
}

define float @precast.fmaf(float %a, float %b, float %c) {
  %sum = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %sum
}

define double @precast.fma(double %a, double %b, double %c) {
  %sum = call double @llvm.fma.f64(double %a, double %b, double %c)
  ret double %sum
}

; `core` has no atomic floats.
define float @precast_atomic_add_f32(ptr %place, float %x) {
  %old = atomicrmw fadd ptr %place, float %x monotonic
  ret float %old
}

define float @precast_atomic_sub_f32(ptr %place, float %x) {
  %old = atomicrmw fsub ptr %place, float %x monotonic
  ret float %old
}

define float @precast_atomic_min_f32(ptr %place, float %x) {
  %old = atomicrmw fmin ptr %place, float %x monotonic
  ret float %old
}

define float @precast_atomic_max_f32(ptr %place, float %x) {
  %old = atomicrmw fmax ptr %place, float %x monotonic
  ret float %old
}

define double @precast_atomic_add_f64(ptr %place, double %x) {
  %old = atomicrmw fadd ptr %place, double %x monotonic
  ret double %old
}

define double @precast_atomic_sub_f64(ptr %place, double %x) {
  %old = atomicrmw fsub ptr %place, double %x monotonic
  ret double %old
}

define double @precast_atomic_min_f64(ptr %place, double %x) {
  %old = atomicrmw fmin ptr %place, double %x monotonic
  ret double %old
}

define double @precast_atomic_max_f64(ptr %place, double %x) {
  %old = atomicrmw fmax ptr %place, double %x monotonic
  ret double %old
}

; Slices and arrays are compared with these.
define i32 @memcmp(ptr %a, ptr %b, i64 %len) {
entry:
  br label %test
test:
  %at = phi i64 [ 0, %entry ], [ %next, %compare ]
  %more = icmp ult i64 %at, %len
  br i1 %more, label %compare, label %done
compare:
  %pa = getelementptr inbounds i8, ptr %a, i64 %at
  %pb = getelementptr inbounds i8, ptr %b, i64 %at
  %x = load i8, ptr %pa
  %y = load i8, ptr %pb
  %wx = zext i8 %x to i32
  %wy = zext i8 %y to i32
  %difference = sub i32 %wx, %wy
  %next = add nuw i64 %at, 1
  %same = icmp eq i8 %x, %y
  br i1 %same, label %test, label %done
done:
  %order = phi i32 [ 0, %test ], [ %difference, %compare ]
  ret i32 %order
}

define i32 @bcmp(ptr %a, ptr %b, i64 %len) {
  %order = call i32 @memcmp(ptr %a, ptr %b, i64 %len)
  ret i32 %order
}
