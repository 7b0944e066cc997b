; A call through a pointer may reach only the functions that have its signature, and anything else must trap.
; run: --passes lower-function-pointers
; check: @table = .*inttoptr \(i64 16 to ptr\).*inttoptr \(i64 32 to ptr\)
; check: switch i64 .*\n +i64 16, label %\w+\n +\]
; check: call i32 @twice
; check: call void @llvm.trap
; check-not: call .*@other

@table = global [2 x ptr] [ptr @twice, ptr @other]

define i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}
define void @other(float %x) {
  ret void
}
define i32 @apply(ptr %function) {
  %result = call i32 %function(i32 3)
  ret i32 %result
}
