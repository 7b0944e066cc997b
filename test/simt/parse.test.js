import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { parseModule } from "#internal/simt/ir/parse.js";
import { printModule } from "#internal/simt/ir/print.js";

const clang19 = `
%struct.Pair = type { i8, [3 x float] }
@tile = internal addrspace(3) global [4 x %struct.Pair] undef, align 4
define dso_local void @"k é"(ptr nocapture noundef writeonly %0, i64 noundef %1) #0 {
  call void @llvm.lifetime.start.p0(i64 4, ptr %0)
  %3 = getelementptr inbounds [4 x %struct.Pair], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 0, i64 %1, i32 1, i64 2
  %4 = load <2 x float>, ptr %3, align 4, !tbaa !7
  %5 = fmul <2 x float> %4, <float 2.000000e+00, float 2.000000e+00>
  store <2 x float> %5, ptr %0, align 8
  ret void
}
attributes #0 = { convergent "target-cpu"="sm_80" }
!nvvm.annotations = !{!0}
!0 = !{ptr @"k \\C3\\A9", !"kernel", i32 1}
`;

const clang22 = `
%struct.Pair = type { i8, [3 x float] }
@tile = internal addrspace(3) global [4 x %struct.Pair] undef, align 4
define dso_local ptx_kernel void @"k \\C3\\A9"(ptr noundef writeonly captures(none) initializes((0, 8)) %out, i64 %index) {
entry:
  call void @llvm.lifetime.start.p0(ptr %out)
    #dbg_value(ptr %out, !3, !DIExpression(), !4)
  %row = getelementptr inbounds nuw %struct.Pair, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %index
  %at = getelementptr inbounds nuw i8, ptr %row, i64 12
  %two = load <2 x float>, ptr %at, align 4
  %twice = fmul <2 x float> %two, splat (float 2.000000e+00)
  store <2 x float> %twice, ptr %out, align 8
  ret void
}
`;

describe("the IR parser", () => {
  it("reads one kernel alike in the dialects of clang 19 and 22", () => {
    const printed = printModule(parseModule(clang19));
    assert.equal(printModule(parseModule(clang22)), printed);
    assert.match(
      printed,
      /define ptx_kernel .*\n.*\n.*getelementptr inbounds \[16 x i8\], ptr @tile, i64 %v1\n.*i64 12\n/,
    );
  });

  it("reads back what it prints", () => {
    const module = parseModule(printModule(parseModule(clang22)));
    assert.equal(printModule(module), printModule(parseModule(clang22)));
    assert.equal(module.variables.get("tile").space, "shared");
    assert.equal(module.functions.get("k é").isKernel, true);
  });

  it("names an instruction that it does not know", () => {
    const text = clang22.replace("ret void", "indirectbr ptr %out, [label %entry]");
    assert.throws(() => parseModule(text), { kind: "unsupported", message: /"indirectbr"/ });
  });

  it("refuses a function that is cut off, or that has lost a line", () => {
    const start = clang22.indexOf("define ") + "define ".length;
    for (let end = start; end < clang22.lastIndexOf("}"); end++) {
      assert.throws(() => parseModule(clang22.slice(0, end)), { kind: "binary" });
    }
    assert.throws(() => parseModule(clang22.replace(/ {2}%at.*/, "")), {
      kind: "binary",
      message: /%at is never defined/,
    });
    assert.throws(() => parseModule(clang22.replace("  ret void", "")), {
      kind: "binary",
      message: /%entry has no end/,
    });
  });
});
