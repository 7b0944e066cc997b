; On a processor that cannot fuse, LLVM would still fold a multiply-add of three constants with a single rounding.
; run: --passes part-multiply-adds
; check: fmul float
; check: fadd float
; check-not: fmuladd

define ptx_kernel void @axpy(ptr %out, float %x, float %y) {
  %sum = call float @llvm.fmuladd.f32(float %x, float 3.0, float %y)
  store float %sum, ptr %out
  ret void
}
