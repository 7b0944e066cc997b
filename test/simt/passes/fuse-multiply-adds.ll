; LLVM may round llvm.fmuladd either way, and rounds a product of two constants even where the processor fuses.
; run: --passes fuse-multiply-adds
; check: call float @llvm\.fma\.f32
; check-not: fmuladd

define ptx_kernel void @axpy(ptr %out, float %x, float %y) {
  %sum = call float @llvm.fmuladd.f32(float %x, float 3.0, float %y)
  store float %sum, ptr %out
  ret void
}
