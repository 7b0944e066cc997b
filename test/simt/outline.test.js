import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Outline } from "#internal/simt/ir/outline.js";
import { fixVariadicCalls, prefixSymbols } from "#internal/simt/ir/retarget.js";

// Its strings hold what a careless reader would take for symbols, fields and the ends of lists.
const ir = `
target triple = "nvptx64-nvidia-cuda"
@text = private constant [9 x i8] c"@_Zfake(\\00"
@"caf\\C3\\A9" = addrspace(1) global ptr @_Z4used, !dbg !0
@elsewhere = external addrspace(4) global x86_fp80
define ptx_kernel void @k({ i8, i8 } %0, ptr byval({ i32, [2 x i8] }) align 16 %1, ptr align 4 %2) !size !3 {
  %4 = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr @text to ptr addrspace(4)), <2 x float> zeroinitializer, i64 1), !dbg !2
  ret void
}
define internal void @_Z4used(ptr %0) {
  call void %0(ptr @elsewhere)
  ret void
}
declare i32 @printf(ptr addrspace(4), ...)
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 8))
!1 = distinct !DIGlobalVariable(name: "a, line: 9)", file: !2, line: 7, flags: DIFlagA | DIFlagB)
!2 = !DIFile(filename: "directory: \\22x\\22.cu", directory: "")
!3 = !{i32 8, i32 4, i32 1}
`;

describe("a module's outline", () => {
  const outline = new Outline(ir);

  it("says what each symbol is and what it refers to, whatever its types", () => {
    const facts = outline.symbols.map((each) => [each.name, each.isDefined, each.isExported, ...each.references()]);
    assert.deepEqual(facts, [
      ["text", true, false],
      ["café", true, true, "_Z4used"],
      ["elsewhere", false, false],
      ["k", true, true, "printf", "text"],
      ["_Z4used", true, false, "elsewhere"],
      ["printf", false, false],
    ]);
    const [kernel, used] = outline.functions;
    assert.equal(outline.triple, "nvptx64-nvidia-cuda");
    assert.deepEqual(
      outline.variables.map(({ addressSpace }) => addressSpace),
      [0, 1, 4],
    );
    assert.deepEqual([kernel.isKernel, used.isKernel], [true, false]);
    assert.deepEqual([kernel.callsThroughPointer(), used.callsThroughPointer()], [false, true]);
    assert.deepEqual(kernel.alignmentsByValue(), [undefined, 16, undefined]);
  });

  it("reads metadata field by field", () => {
    const variable = outline.variables[1].debugVariable;
    const { file, line } = outline.metadata.placeOf(variable);
    assert.deepEqual([variable.string("name"), file, line], ["a, line: 9)", 'directory: "x".cu', 7]);
    assert.deepEqual([variable.hasFlag("B"), variable.hasFlag("C")], [true, false]);
    assert.deepEqual(outline.functions[0].attachment("size").integers(), [8, 4, 1]);
  });

  it("follows symbols that are renamed and calls that are retargeted in the text", () => {
    const changed = fixVariadicCalls(prefixSymbols(ir, "_Z", "own"), "printf", (types) => `print${types.length}`);
    const { functions, variables } = new Outline(changed);
    assert.deepEqual([...functions[0].references(), ...variables[1].references()], ["print3", "text", "own_Z4used"]);
    assert.equal(functions.at(-1).heading, "declare i32 @print3(ptr addrspace(4), <2 x float>, i64)");
    assert.equal(variables[0].heading, outline.variables[0].heading);
  });
});
