; Here the rest of the warp could write what the one thread waits for. The kernel stays vector code, asks its worker
; whether the loop has stalled, and has scalar code to go on in if it has.
; run: --passes insert-yields,normalise-control,emit-vector
; check: @hipts_kernel = .*ptr @runBlock, ptr @device\.await
; check: call i32 %\w+\(ptr %\w+, ptr %\w+, i64 %\w+, i64 1000000\)
; check: define internal i32 @device\.await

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
  store volatile i32 1, ptr @flag
  ret void
}
declare i32 @__hipts_thread_index(i32)
