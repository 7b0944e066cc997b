// The runs of LLVM's `opt`, which works on one thread's scalar code.

import type { IrModule } from "../ir/model.js";
import { printModule } from "../ir/print.js";

const combine = "instcombine<no-verify-fixpoint>";

/** Nothing here copies a branch or threads a jump, which would keep lanes from meeting again. */
const passes = [
  `cgscc(inline<only-mandatory>,function(sroa<modify-cfg>,lower-expect,early-cse,simplifycfg,${combine}))`,
  "globaldce",
  `function(${[
    "lower-constant-intrinsics,sroa<modify-cfg>,early-cse<memssa>,simplifycfg",
    // nvcc makes a loop of tail recursion, so a thread can wait in that way without filling its stack.
    "tailcallelim",
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm<allowspeculation>)",
    `simplifycfg,${combine},loop(loop-unroll-full),memcpyopt,sroa<modify-cfg>`,
    `gvn<no-pre;no-load-pre>,sccp,${combine},dse,adce,simplifycfg,early-cse,${combine}`,
    // Control flow as the vectoriser takes it: two-way branches, reducible, with loops in their normal form.
    "lower-switch,fix-irreducible,loop-simplify,lcssa",
  ].join(",")})`,
  "globaldce",
];

export const optimiserArguments: readonly string[] = ["-S", `-passes=${passes.join(",")}`, "-unroll-threshold=400"];

/** The checker marks accesses after inlining, but before anything is merged or dropped. */
export const inlinerArguments: readonly string[] = [
  "-S",
  "-passes=cgscc(inline<only-mandatory>,function(mem2reg,lower-expect)),globaldce,function(lower-switch,fix-irreducible)",
];

export function printForOptimiser(module: IrModule): string {
  return printModule(module, { lines: true, header: 'target datalayout = "e-i64:64-i128:128-n32:64"' });
}
