; The code behind `if (i < n)` gets a second copy for the warps that pass whole, which is what keeps masks out of
; nearly every warp of a simple kernel.
; run: --passes copy-for-all-lanes
; check: call i1 @__hipts_all_lanes
; check: store i32
; check: store i32

@limit = global i32 0
@data = global [64 x i32] zeroinitializer

define ptx_kernel void @bounded() {
entry:
  %thread = call i32 @__hipts_thread_index(i32 0)
  %n = load i32, ptr @limit
  %inside = icmp slt i32 %thread, %n
  br i1 %inside, label %body, label %end
body:
  %at = getelementptr i32, ptr @data, i32 %thread
  %a = load i32, ptr %at
  %b = mul i32 %a, %a
  %c = add i32 %b, %a
  %d = mul i32 %c, %b
  %e = xor i32 %d, %n
  store i32 %e, ptr %at
  br label %end
end:
  ret void
}
declare i32 @__hipts_thread_index(i32)
