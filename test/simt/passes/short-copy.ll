; A short memmove must read everything before it writes anything, because its two sides may overlap.
; run: --passes expand-block-copies
; check: load i32[^\n]*\n(?:(?!.*store).*\n)*.*load i32
; check: store i32
; check-not: store i32[\s\S]*load i32
; check-not: call .*memmove

@data = global [4 x i32] zeroinitializer

define ptx_kernel void @shift() {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 getelementptr (i8, ptr @data, i64 4), ptr align 4 @data, i64 8, i1 false)
  ret void
}
