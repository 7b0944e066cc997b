; A loop that strides over an array has all lanes on until its last round. Those rounds get a copy with no mask.
; run: --passes normalise-control,peel-full-rounds
; check: store i32
; check: store i32
; check: call i1 @__hipts_all_lanes

@limit = global i32 0
@data = global [4096 x i32] zeroinitializer

define ptx_kernel void @strided() {
entry:
  %thread = call i32 @__hipts_thread_index(i32 0)
  %n = load i32, ptr @limit
  br label %loop
loop:
  %i = phi i32 [ %thread, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @data, i32 %i
  store i32 %i, ptr %at
  %next = add i32 %i, 256
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}
declare i32 @__hipts_thread_index(i32)
