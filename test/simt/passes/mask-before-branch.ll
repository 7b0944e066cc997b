; A mask that is read before the branch also names the lanes that skip it, so the vote must have a guard.
; run: --passes normalise-control,emit-vector
; check: define internal i32 @device\.vote

@out = global i64 0

define ptx_kernel void @vote() {
entry:
  %thread = call i32 @__hipts_thread_index(i32 0)
  %isOdd = trunc i32 %thread to i1
  %mask = call i64 @__hipts_active_mask()
  br i1 %isOdd, label %odd, label %join
odd:

  %votes = call i64 @__hipts_ballot(i64 %mask, i1 true)
  store i64 %votes, ptr @out
  br label %join
join:
  call void @__hipts_sync_warp(i64 -1)
  ret void
}
declare i32 @__hipts_thread_index(i32)
