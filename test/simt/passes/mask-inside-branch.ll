; A mask that is read inside the branch names only the lanes that took it, so the vote needs no guard.
; run: --passes normalise-control,emit-vector
; check: define internal i32 @warp\.vote
; check-not: @device\.

@out = global i64 0

define ptx_kernel void @vote() {
entry:
  %thread = call i32 @__hipts_thread_index(i32 0)
  %isOdd = trunc i32 %thread to i1

  br i1 %isOdd, label %odd, label %join
odd:
  %mask = call i64 @__hipts_active_mask()
  %votes = call i64 @__hipts_ballot(i64 %mask, i1 true)
  store i64 %votes, ptr @out
  br label %join
join:
  call void @__hipts_sync_warp(i64 -1)
  ret void
}
declare i32 @__hipts_thread_index(i32)
