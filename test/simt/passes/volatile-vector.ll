; Another worker may watch a volatile vector, so each lane's must stay one access, and be atomic once it has 16 bytes.
; Split into elements it gives the same result nearly always, which a test of results would seldom notice.
; run: --passes lower-parameters,choose-inlining,join-volatile-vectors,optimise,keep-wide-accesses-whole,scalarise,normalise-control,emit-vector --processor other
; check: load atomic volatile i128
; check: store atomic volatile i128
; check: load volatile <2 x i64>
; check: store volatile <2 x i64>
; check-not: (load|store) (volatile )?(float|i16|<\d+ x (float|i16)>)|llvm\.memcpy

define ptx_kernel void @publish(ptr %from, ptr %to) {
  %thread = call i32 @__hipts_thread_index(i32 0)
  %source = getelementptr <4 x float>, ptr %from, i32 %thread
  %target = getelementptr <4 x float>, ptr %to, i32 %thread
  %value = load volatile <4 x float>, ptr %source, align 16
  store volatile <4 x float> %value, ptr %target, align 16
  %smallSource = getelementptr <4 x i16>, ptr %from, i32 %thread
  %smallTarget = getelementptr <4 x i16>, ptr %to, i32 %thread
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %smallTarget, ptr align 8 %smallSource, i64 8, i1 true)
  ret void
}
declare i32 @__hipts_thread_index(i32)
