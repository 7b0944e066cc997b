; A kernel that keeps no subnormals leaves flushing to the processor, even with a product in doubles such as x * 0.3.
; Flushes in the code would give the same results two or three times more slowly.
; run: --passes lower-parameters,apply-math-options,choose-inlining,optimise,lower-arithmetic,lower-flushes
; check: llvm\.fmuladd\.f32
; check: fmul double
; check-not: call .*canonicalize|select|copysign

define void @__hipts_option_flushes_subnormals() {
  ret void
}

define ptx_kernel void @scale(ptr %data, float %factor) {
  %value = load float, ptr %data, align 4
  %product = fmul contract float %value, %factor
  %sum = fadd contract float %product, %value
  %wide = fpext float %sum to double
  %scaled = fmul double %wide, 3.000000e-01
  %narrow = fptrunc double %scaled to float
  store float %narrow, ptr %data, align 4
  ret void
}
