// The first half of the compiler: from the front end's IR to what `opt` is given, and the passes that it must run.
import type { IrModule } from "../ir/model.js";
import { printModule } from "../ir/print.js";
import { lowerInlinePtx } from "../ptx/index.js";
import { defineArithmetic } from "./arithmetic.js";
import { lowerParameters } from "./entry-points.js";
import { lowerFunctionPointers } from "./function-pointers.js";
import { chooseInlining } from "./inlining.js";
import { lowerVariables } from "./variables.js";

const combine = "instcombine<no-verify-fixpoint>";

/** Nothing here copies a branch or threads a jump, which would keep lanes from meeting again. */
const passes = [
  `cgscc(inline<only-mandatory>,function(sroa<modify-cfg>,lower-expect,early-cse,simplifycfg,${combine}))`,
  "globaldce",
  `function(${[
    "lower-constant-intrinsics,sroa<modify-cfg>,early-cse<memssa>,simplifycfg",
    "loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm<allowspeculation>)",
    `simplifycfg,${combine},loop(loop-unroll-full),memcpyopt,sroa<modify-cfg>`,
    `gvn<no-pre;no-load-pre>,sccp,${combine},dse,adce,simplifycfg,${combine}`,
    // Control flow as the vectoriser takes it: two-way branches, reducible, with loops in their normal form.
    "lower-switch,fix-irreducible,loop-simplify,lcssa",
  ].join(",")})`,
  "globaldce",
];

export const optimiserArguments: readonly string[] = ["-S", `-passes=${passes.join(",")}`, "-unroll-threshold=400"];

export function prepareModule(module: IrModule, warpSize: number): string {
  lowerVariables(module);
  lowerParameters(module);
  lowerFunctionPointers(module);
  lowerInlinePtx(module, warpSize);
  chooseInlining(module, warpSize);
  for (const fn of module.functions.values()) defineArithmetic(fn);
  return printForOptimiser(module);
}

export function printForOptimiser(module: IrModule): string {
  return printModule(module, { lines: true, header: 'target datalayout = "e-i64:64-i128:128-n32:64"' });
}
