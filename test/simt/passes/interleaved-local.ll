; When every lane uses the same index into a local array, interleaving the lanes' copies makes that one vector access.
; run: --passes place-locals,remove-dead-code,normalise-control,emit-vector
; check: store <16 x i32>
; check-not: gather|scatter|alloca \[8 x i32\]

@index = global i32 0

define ptx_kernel void @local() {
  %array = alloca [8 x i32], align 4
  %thread = call i32 @__hipts_thread_index(i32 0)
  %index = load i32, ptr @index
  %at = getelementptr i32, ptr %array, i32 %index
  store i32 %thread, ptr %at, align 4
  ret void
}
declare i32 @__hipts_thread_index(i32)
