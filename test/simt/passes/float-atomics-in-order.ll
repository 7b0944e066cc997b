; A warp that adds floats to one address does so in order, with one compare-and-swap. An atomic for each lane would
; give the same result several times more slowly, and a sum that may be reassociated would round in another way.
; run: --passes lower-parameters,choose-inlining,optimise,normalise-control,emit-vector
; check: call float @llvm\.vector\.reduce\.fadd\.v32f32
; check: cmpxchg
; check-not: reassoc

define ptx_kernel void @total(ptr %sum) {
  %thread = call i32 @__hipts_thread_index(i32 0)
  %amount = uitofp i32 %thread to float
  %old = atomicrmw fadd ptr %sum, float %amount monotonic, align 4
  ret void
}
declare i32 @__hipts_thread_index(i32)
