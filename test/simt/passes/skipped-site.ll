; A lane that skips the loop's last site would reach the first site of the next round, which has a lower number, and be
; let go ahead of the others. So the back edge needs a site of its own, numbered after both.
; run: --passes insert-sites
; check: @__hipts_site\(i32 0, i32 0\)\n +fence
; check: @__hipts_site\(i32 0, i32 1\)\n +store
; check: @__hipts_site\(i32 0, i32 2\)\n +br

@data = global i32 0

define ptx_kernel void @rounds() {
entry:
  %thread = call i32 @__hipts_thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  fence syncscope("singlethread") seq_cst
  %isMine = icmp eq i32 %i, %thread
  br i1 %isMine, label %write, label %latch
write:
  store i32 %i, ptr @data
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 32
  br i1 %more, label %loop, label %end
end:
  ret void
}
declare i32 @__hipts_thread_index(i32)
