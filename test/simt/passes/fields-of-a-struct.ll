; Each thread reads both fields of its own pair. Apart, the two loads have a stride. Together they cover one run of
; memory, which must be loaded plainly and then shuffled, on a processor with no fast gather too.
; run: --passes lower-parameters,choose-inlining,optimise,scalarise,normalise-control,emit-vector --processor avx2
; check: load <8 x float>
; check: shufflevector
; check-not: gather|masked

define ptx_kernel void @sum(ptr %out, ptr %pairs) {
  %thread = call i32 @__hipts_thread_index(i32 0)
  %from = getelementptr inbounds <2 x float>, ptr %pairs, i32 %thread
  %pair = load <2 x float>, ptr %from, align 8
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %sum = fadd float %x, %y
  %to = getelementptr inbounds float, ptr %out, i32 %thread
  store float %sum, ptr %to, align 4
  ret void
}
declare i32 @__hipts_thread_index(i32)
