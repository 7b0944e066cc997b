; In a block of 16 by 16 a warp is two rows, a distance apart that is known only at run time. Each row must be one
; plain load. As a gather, this access makes a tiled matrix product thirty times slower.
; run: --passes lower-parameters,choose-inlining,optimise,normalise-control,emit-vector --block 16,16
; check: load <16 x float>
; check: load <16 x float>
; check-not: gather|scatter

define ptx_kernel void @copy(ptr %out, ptr %in, i64 %pitch) {
  %x = call i32 @__hipts_thread_index(i32 0)
  %y = call i32 @__hipts_thread_index(i32 1)
  %row = zext i32 %y to i64
  %column = zext i32 %x to i64
  %start = mul i64 %row, %pitch
  %index = add i64 %start, %column
  %from = getelementptr inbounds float, ptr %in, i64 %index
  %value = load float, ptr %from, align 4
  %to = getelementptr inbounds float, ptr %out, i64 %index
  store float %value, ptr %to, align 4
  ret void
}
declare i32 @__hipts_thread_index(i32)
