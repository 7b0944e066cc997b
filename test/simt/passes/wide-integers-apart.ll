; Two neighbouring 128-bit integers have no vector form, so each is loaded by itself, once its own address is known.
; run: --passes emit-vector
; check: load i128
; check: load i128
; check: add <32 x i128>

@pairs = global [512 x i128] zeroinitializer

define ptx_kernel void @sum() {
  %thread = call i32 @__hipts_thread_index(i32 0)
  %first = getelementptr [2 x i128], ptr @pairs, i32 %thread
  %a = load i128, ptr %first
  %second = getelementptr i8, ptr %first, i64 16
  %b = load i128, ptr %second
  %sum = add i128 %a, %b
  store i128 %sum, ptr %first
  ret void
}
declare i32 @__hipts_thread_index(i32)
