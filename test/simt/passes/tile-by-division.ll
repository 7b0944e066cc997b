; A tile's `[i / 22][i % 22]` is the element `i`, so a warp stores it plainly, with no scatter.
; run: --passes emit-vector --processor avx2
; check: store <8 x i32>
; check-not: store i32 .*, align 1

@tile = global [22 x [22 x i32]] zeroinitializer

define ptx_kernel void @fill() {
  %i = call i32 @__hipts_thread_index(i32 0)
  %row = udiv i32 %i, 22
  %column = urem i32 %i, 22
  %at = getelementptr [22 x [22 x i32]], ptr @tile, i32 0, i32 %row, i32 %column
  store i32 %i, ptr %at
  ret void
}
declare i32 @__hipts_thread_index(i32)
