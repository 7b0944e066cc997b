; An index that is read from memory can be anything, so this is the one kind of load that must be a gather.
; It keeps its 32-bit index, since a vector of whole pointers would take twice the instructions.
; run: --passes lower-parameters,choose-inlining,optimise,normalise-control,emit-vector
; check: load <16 x i32>
; check: getelementptr \[4 x i8\], ptr %\w+, <32 x i32>
; check: @llvm.masked.gather.v32f32

define ptx_kernel void @pick(ptr %out, ptr %values, ptr %indices) {
  %thread = call i32 @__hipts_thread_index(i32 0)
  %at = getelementptr inbounds i32, ptr %indices, i32 %thread
  %index = load i32, ptr %at, align 4
  %from = getelementptr inbounds float, ptr %values, i32 %index
  %value = load float, ptr %from, align 4
  %to = getelementptr inbounds float, ptr %out, i32 %thread
  store float %value, ptr %to, align 4
  ret void
}
declare i32 @__hipts_thread_index(i32)
