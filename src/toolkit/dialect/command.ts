// One pass of clang over a CUDA file, and the changes that a second reading makes to its command.
import { withoutFlags } from "../../compiler/clang/cc1.js";
import type { Clang } from "../../compiler/toolchains/clang.js";

export interface CudaPass {
  readonly clang: Clang;
  readonly side: "host" | "device";
  /** Of `clang -cc1`, with the source file and the precompiled prelude, and with no outputs. */
  readonly args: readonly string[];
  /** The header that was precompiled. */
  readonly prelude: string;
  /** The arguments that write a rule for Make, which lists the files that were read. */
  readonly dependencyArguments: readonly string[];
  /** The path of the host's object or the device's IR. Other files are written beside it. */
  readonly output: string;
}

export interface Outcome {
  readonly succeeded: boolean;
  /** Errors and warnings, with the user's files and lines. */
  readonly log: string;
}

/** Whether the command leaves a macro defined. The headers go by the same macros. */
export function definesMacro({ args }: CudaPass, name: string): boolean {
  return args.findLast((word) => new RegExp(`^-[DU]${name}(=|$)`).test(word))?.startsWith("-D") === true;
}

/** hipts's `nvcc` refuses what the real one refuses. `hipts run` supplies more, on a GPU too. */
export function isStrict(pass: CudaPass): boolean {
  return !definesMacro(pass, "HIPTS_BOTH_SPELLINGS");
}

/** Less the source file, and the headers that were to be read before it. */
export function withoutSource(args: readonly string[]): string[] {
  return withoutFlags(args, { "-x": 2, "-include": 1 });
}
