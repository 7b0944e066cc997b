; One thread polls while the rest of its warp can only go to a barrier, as in a barrier for the whole grid. That is a
; proof, so the kernel must have no guard, and no scalar code to build.
; run: --passes insert-yields,normalise-control,emit-vector
; check: load volatile i32
; check-not: @device\.

@flag = global i32 0

define ptx_kernel void @await() {
entry:
  %thread = call i32 @__hipts_thread_index(i32 0)
  %leads = icmp eq i32 %thread, 0
  br i1 %leads, label %poll, label %join
poll:
  %seen = load volatile i32, ptr @flag
  %isSet = icmp ne i32 %seen, 0
  br i1 %isSet, label %join, label %poll
join:
  call void @__hipts_barrier()
  store volatile i32 0, ptr @flag
  ret void
}
declare i32 @__hipts_thread_index(i32)
