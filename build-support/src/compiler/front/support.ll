; Functions that are linked into every kernel crate before inlining.

; Takes the place of a call that panics: the site, then the values of its message.
declare void @precast.panic(i64, i64, i64, i64) cold noreturn nounwind nomerge memory(inaccessiblemem: write)

; Linking takes a declaration only if something uses it.
@precast.keep = linkonce_odr constant ptr @precast.panic
@llvm.used = appending global [1 x ptr] [ptr @precast.keep], section "llvm.metadata"

; `core` traps where it cannot unwind. As a call that never returns, that fails the launch like a panic.
declare void @abort() cold noreturn nounwind

define void @precast.trap() {
  call void @abort()
  unreachable
}

; A kernel runs on many processors, so libraries must take their portable path.
define i1 @precast.no_feature() {
  ret i1 false
}

@precast.detected_nothing = weak_odr constant i8 0

; The libm crate has inline assembly and run-time dispatch for these.
declare float @llvm.sqrt.f32(float)
declare double @llvm.sqrt.f64(double)
declare float @llvm.roundeven.f32(float)
declare double @llvm.roundeven.f64(double)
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

define float @precast.rintf(float %x) {
  %rounded = call float @llvm.roundeven.f32(float %x)
  ret float %rounded
}

define double @precast.rint(double %x) {
  %rounded = call double @llvm.roundeven.f64(double %x)
  ret double %rounded
}

define float @precast.fmaf(float %a, float %b, float %c) {
  %sum = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %sum
}

define double @precast.fma(double %a, double %b, double %c) {
  %sum = call double @llvm.fma.f64(double %a, double %b, double %c)
  ret double %sum
}

; It calls itself for a denormal.
declare { float, i32 } @llvm.frexp.f32.i32(float)
declare { double, i32 } @llvm.frexp.f64.i32(double)

define { float, i32 } @precast.frexpf(float %x) {
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  ret { float, i32 } %parts
}

define { double, i32 } @precast.frexp(double %x) {
  %parts = call { double, i32 } @llvm.frexp.f64.i32(double %x)
  ret { double, i32 } %parts
}

; The half crate rounds an `f64` twice on a processor that has F16C, and differently on others.
declare i16 @precast_float_to_half(float)

define i16 @precast.f64_to_f16(double %x) {
  %single = fptrunc double %x to float
  %half = call i16 @precast_float_to_half(float %single)
  ret i16 %half
}

define void @precast.f64_to_f16_slice(ptr %from, i64 %len, ptr %to, i64 %same_len) {
entry:
  br label %test
test:
  %at = phi i64 [ 0, %entry ], [ %next, %convert ]
  %more = icmp ult i64 %at, %len
  br i1 %more, label %convert, label %done
convert:
  %source = getelementptr inbounds double, ptr %from, i64 %at
  %place = getelementptr inbounds i16, ptr %to, i64 %at
  %x = load double, ptr %source
  %half = call i16 @precast.f64_to_f16(double %x)
  store i16 %half, ptr %place
  %next = add nuw i64 %at, 1
  br label %test
done:
  ret void
}

; `core` computes these of `u128` in 256 bits. Here they are long multiplication with 64-bit digits.
define void @precast.carrying_mul_add(ptr sret([32 x i8]) %result, i128 %a, i128 %b, i128 %c, i128 %d) {
  %a0 = and i128 %a, u0x0FFFFFFFFFFFFFFFF
  %b0 = and i128 %b, u0x0FFFFFFFFFFFFFFFF
  %c0 = and i128 %c, u0x0FFFFFFFFFFFFFFFF
  %d0 = and i128 %d, u0x0FFFFFFFFFFFFFFFF
  %a1 = lshr i128 %a, 64
  %b1 = lshr i128 %b, 64
  %c1 = lshr i128 %c, 64
  %d1 = lshr i128 %d, 64
  %first = call i128 @precast.digit_product(i128 %a0, i128 %b0, i128 %c0, i128 %d0)
  %first1 = lshr i128 %first, 64
  %second = call i128 @precast.digit_product(i128 %a1, i128 %b0, i128 %c1, i128 %first1)
  %second0 = and i128 %second, u0x0FFFFFFFFFFFFFFFF
  %second1 = lshr i128 %second, 64
  %third = call i128 @precast.digit_product(i128 %a0, i128 %b1, i128 %d1, i128 %second0)
  %third1 = lshr i128 %third, 64
  %high = call i128 @precast.digit_product(i128 %a1, i128 %b1, i128 %second1, i128 %third1)
  %low = call i128 @precast.digit_product(i128 %a, i128 %b, i128 %c, i128 %d)
  store i128 %low, ptr %result
  %upper = getelementptr i128, ptr %result, i64 1
  store i128 %high, ptr %upper
  ret void
}

define void @precast.carrying_mul(ptr sret([32 x i8]) %result, i128 %a, i128 %b, i128 %c) {
  call void @precast.carrying_mul_add(ptr sret([32 x i8]) %result, i128 %a, i128 %b, i128 %c, i128 0)
  ret void
}

; For digits, `a * b + c + d` cannot overflow.
define internal i128 @precast.digit_product(i128 %a, i128 %b, i128 %c, i128 %d) {
  %product = mul i128 %a, %b
  %addend = add i128 %c, %d
  %sum = add i128 %product, %addend
  ret i128 %sum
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
