; A hash must wrap round, but an index keeps its `nsw`, also through a local and a call. Without the flag the results
; would be the same, and each access that uses the index would need a check at run time.
; run: --passes wrap-overflow
; check: mul nsw i32 %\w+, 40
; check: add nsw i32 %\w+, 1$
; check: mul i32 %\w+, 1103515245
; check: add i32 %\w+, 12345

define i32 @rowStart(i32 %row) {
  %start = mul nsw i32 %row, 40
  ret i32 %start
}

define ptx_kernel void @lookUp(ptr %table, i32 %row) {
  %local = alloca i32, align 4
  %next = add nsw i32 %row, 1
  store i32 %next, ptr %local, align 4
  %loaded = load i32, ptr %local, align 4
  %start = call i32 @rowStart(i32 %loaded)
  %product = mul nsw i32 %row, 1103515245
  %hash = add nsw i32 %product, 12345
  %column = and i32 %hash, 31
  %index = add nsw i32 %start, %column
  %place = getelementptr inbounds i32, ptr %table, i32 %index
  store i32 0, ptr %place, align 4
  ret void
}
