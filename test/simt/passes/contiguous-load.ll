; Neighbouring threads read neighbouring elements, so the warp's access must be plain vector loads and stores.
; A gather gives the same result several times more slowly, and no test of results would notice it.
; run: --passes lower-parameters,choose-inlining,optimise,normalise-control,emit-vector --block 256
; check: load <16 x float>
; check: fmul <32 x float>
; check: store <16 x float>
; check-not: gather|scatter|masked

define ptx_kernel void @scale(ptr %data) {
  %thread = call i32 @__hipts_thread_index(i32 0)
  %block = call i32 @__hipts_block_index(i32 0)
  %first = mul i32 %block, 256
  %index = add i32 %first, %thread
  %wide = sext i32 %index to i64
  %place = getelementptr inbounds float, ptr %data, i64 %wide
  %value = load float, ptr %place, align 4
  %twice = fmul float %value, 2.0
  store float %twice, ptr %place, align 4
  ret void
}
declare i32 @__hipts_thread_index(i32)
declare i32 @__hipts_block_index(i32)
