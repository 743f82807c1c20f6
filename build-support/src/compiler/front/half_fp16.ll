; What the half crate does in inline assembly if the target always has FP16, as Apple's do.

declare float @precast_half_to_float(i16)

define double @precast.f16_to_f64_fp16(i16 %half) {
  %single = call float @precast_half_to_float(i16 %half)
  %double = fpext float %single to double
  ret double %double
}

; A `float` has enough bits for its result to round as the exact one does.
define i16 @precast.add_f16_fp16(i16 %a, i16 %b) {
  %x = call float @precast_half_to_float(i16 %a)
  %y = call float @precast_half_to_float(i16 %b)
  %single = fadd float %x, %y
  %half = call i16 @precast_float_to_half(float %single)
  ret i16 %half
}

define i16 @precast.subtract_f16_fp16(i16 %a, i16 %b) {
  %x = call float @precast_half_to_float(i16 %a)
  %y = call float @precast_half_to_float(i16 %b)
  %single = fsub float %x, %y
  %half = call i16 @precast_float_to_half(float %single)
  ret i16 %half
}

define i16 @precast.multiply_f16_fp16(i16 %a, i16 %b) {
  %x = call float @precast_half_to_float(i16 %a)
  %y = call float @precast_half_to_float(i16 %b)
  %single = fmul float %x, %y
  %half = call i16 @precast_float_to_half(float %single)
  ret i16 %half
}

define i16 @precast.divide_f16_fp16(i16 %a, i16 %b) {
  %x = call float @precast_half_to_float(i16 %a)
  %y = call float @precast_half_to_float(i16 %b)
  %single = fdiv float %x, %y
  %half = call i16 @precast_float_to_half(float %single)
  ret i16 %half
}

define void @precast.f16x4_to_f32x4_fp16(ptr sret([16 x i8]) %result, ptr %from) {
entry:
  br label %convert
convert:
  %at = phi i64 [ 0, %entry ], [ %next, %convert ]
  %source = getelementptr inbounds i16, ptr %from, i64 %at
  %place = getelementptr inbounds float, ptr %result, i64 %at
  %half = load i16, ptr %source
  %single = call float @precast_half_to_float(i16 %half)
  store float %single, ptr %place
  %next = add nuw i64 %at, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %convert, label %done
done:
  ret void
}

define void @precast.f16x4_to_f64x4_fp16(ptr sret([32 x i8]) %result, ptr %from) {
  %place = alloca <4 x float>
  call void @precast.f16x4_to_f32x4_fp16(ptr sret([16 x i8]) %place, ptr %from)
  %singles = load <4 x float>, ptr %place
  %doubles = fpext <4 x float> %singles to <4 x double>
  store <4 x double> %doubles, ptr %result, align 8
  ret void
}

define i64 @precast.f32x4_to_f16x4_fp16(ptr %from) {
  %wide = alloca <4 x double>
  %narrow = alloca i64
  %singles = load <4 x float>, ptr %from, align 4
  %doubles = fpext <4 x float> %singles to <4 x double>
  store <4 x double> %doubles, ptr %wide
  call void @precast.f64_to_f16_slice(ptr %wide, i64 4, ptr %narrow, i64 4)
  %halves = load i64, ptr %narrow
  ret i64 %halves
}
