; A compare-and-swap that expects the value last seen fails only when another thread has succeeded, so a loop that
; leaves on success never waits. A yield would slow every atomic operation that is built in this way.
; run: --passes insert-yields
; check: cmpxchg
; check-not: __hipts_(sleep|busy_yield)

@word = global i32 0

define ptx_kernel void @update() {
entry:
  br label %loop
loop:
  %seen = phi i32 [0, %entry], [%old, %loop]
  %wanted = or i32 %seen, 1
  %pair = cmpxchg ptr @word, i32 %seen, i32 %wanted monotonic monotonic, align 4
  %old = extractvalue { i32, i1 } %pair, 0
  %done = extractvalue { i32, i1 } %pair, 1
  br i1 %done, label %end, label %loop
end:
  ret void
}
