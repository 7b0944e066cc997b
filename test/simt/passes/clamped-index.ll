; An index that is clamped at an edge is affine in every other warp, so those get a copy with a plain load.
; run: --passes speculate-on-indices,emit-vector --processor avx2
; check: icmp sle i32
; check: load <8 x float>

@limit = global i32 0
@data = global [4096 x float] zeroinitializer

define ptx_kernel void @clamped() {
entry:
  %thread = call i32 @__hipts_thread_index(i32 0)
  %block = call i32 @__hipts_block_index(i32 0)
  %first = mul i32 %block, 256
  %index = add i32 %first, %thread
  %last = load i32, ptr @limit
  %clamped = call i32 @llvm.smin.i32(i32 %index, i32 %last)
  %at = getelementptr float, ptr @data, i32 %clamped
  %value = load float, ptr %at
  store float %value, ptr @data
  ret void
}
declare i32 @__hipts_thread_index(i32)
declare i32 @__hipts_block_index(i32)
declare i32 @llvm.smin.i32(i32, i32)
