; This differs from retry-loop.ll only in going round again after a success that found the bit set. That makes it a
; lock, which would spin for ever if it did not yield.
; run: --passes insert-yields
; check: call void @__hipts_sleep

@word = global i32 0

define ptx_kernel void @update() {
entry:
  br label %loop
loop:
  %seen = phi i32 [0, %entry], [%old, %loop]
  %wanted = or i32 %seen, 1
  %pair = cmpxchg ptr @word, i32 %seen, i32 %wanted monotonic monotonic, align 4
  %old = extractvalue { i32, i1 } %pair, 0
  %swapped = extractvalue { i32, i1 } %pair, 1
  %wasFree = icmp ne i32 %old, %wanted
  %done = and i1 %swapped, %wasFree
  br i1 %done, label %end, label %loop
end:
  ret void
}
