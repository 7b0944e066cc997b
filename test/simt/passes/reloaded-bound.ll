; A store that may alias keeps a loop's bound from being hoisted. The loop still counts towards it, and must not be
; taken for a wait, or most loops over a struct's length would yield.
; run: --passes insert-yields
; check: load i32, ptr @count
; check-not: __hipts_(sleep|busy_yield)

@count = global i32 0
@data = global [64 x i32] zeroinitializer

define ptx_kernel void @clear() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr @data, i32 %i
  store i32 0, ptr %at
  %next = add i32 %i, 1
  %bound = load i32, ptr @count
  %more = icmp slt i32 %next, %bound
  br i1 %more, label %loop, label %end
end:
  ret void
}
