// Builds a module's kernels with the checker's instrumentation, with each step's result cached.
import { includeDirectory } from "../../base/package.js";
import {
  CheckedProgram,
  type CheckTables,
  inlinerArguments,
  markModule,
  prepareForInlining,
} from "../../simt/check/index.js";
import { optimiserArguments } from "../../simt/prepare/index.js";
import { cachedFile, cachedValue, digestOf } from "../cache/index.js";
import type { CompiledModule } from "../contract.js";
import type { CpuProgram } from "../cpu-contract.js";
import { runToolOrThrow } from "../run-tool.js";
import { findClang } from "../toolchains/clang.js";
import { buildLibrary, targetIdentity } from "./back-end.js";

/** Its libraries follow native/kernel_abi.h, and ask for the services of native/check too. */
export type CheckedCpuProgram = CpuProgram & CheckTables;

export async function planChecked({ binary }: CompiledModule, warpSize: 32 | 64): Promise<CheckedCpuProgram> {
  const clang = await findClang();
  const key = [clang.identity, warpSize, includeDirectory, digestOf(binary)];
  const opt = async (args: readonly string[], input: string): Promise<string> =>
    (await runToolOrThrow(clang.opt, args, { input })).toString();
  let checked: CheckedProgram | undefined;
  const { optimised, declarations, ...plan } = await cachedValue(["checked plan", key], async () => {
    const source = new TextDecoder().decode(binary);
    const inlined = await opt(inlinerArguments, prepareForInlining(source, warpSize));
    const { ir, sites, declarations } = markModule(source, inlined, warpSize, includeDirectory);
    const optimised = await opt(optimiserArguments, ir);
    const made = new CheckedProgram(optimised, declarations, warpSize);
    checked = made;
    const reason = "the device checks its kernels";
    const kernels = new Map(
      made.program.kernelSymbols().map((symbol) => [symbol, { ...made.program.plan(symbol), reason }]),
    );
    const shared = new Map([...kernels.keys()].map((symbol) => [symbol, made.sharedVariables(symbol)]));
    const tables = { sites, shared, variables: made.globalVariables() };
    return { value: { optimised, declarations, globals: made.program.globals(), kernels, ...tables } };
  });

  const build = (symbol: string): Promise<string> =>
    cachedFile(["checked kernel", key, targetIdentity(), symbol], ".so", async (output) => {
      checked ??= new CheckedProgram(optimised, declarations, warpSize);
      await buildLibrary(clang, checked.lower(symbol), output);
      return undefined;
    });
  return { ...plan, build };
}
