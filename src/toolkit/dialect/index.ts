// Compiles CUDA as nvcc understands it. docs/dialect.md lists the differences from clang.
//
// A file that clang accepts is compiled once, as it stands. One that clang refuses gets a second reading, with repairs.
// Under hipts's `nvcc`, the device's IR is then searched for what the real one would have refused.
import { readFile } from "node:fs/promises";
import { runTool } from "../../compiler/run-tool.js";
import { type CudaPass, definesMacro, isStrict, type Outcome } from "./command.js";
import { complaintsIn, logOf } from "./complaints.js";
import { addSystemCalls } from "./system-calls.js";

export type { CudaPass, Outcome } from "./command.js";

/** It warns of declarations that are two functions for clang, and one for nvcc. */
const overloadWarning = "nvcc-compat";

/** Each overload that macros have declared would otherwise be listed with a dozen lines about those macros. */
const ownMacroNote = /^\S.*: note: expanded from macro '__HIPTS_.*\n( .*\n)*/gm;

/** `isRepaired` says that the output came from a second reading, which has also seen to any wide shifts. */
export async function compileCuda(given: CudaPass): Promise<Outcome & { readonly isRepaired: boolean }> {
  // nvcc has many pragmas of its own, none of which changes the code.
  const checks = [
    "-Wno-unknown-pragmas",
    "-fshow-overloads=best",
    `-W${overloadWarning}`,
    `-Wno-error=${overloadWarning}`,
  ];
  if (isStrict(given)) checks.push("-Werror=return-mismatch");
  const pass = { ...given, args: [...given.args, ...checks] };
  const { status, stderr } = await runTool(pass.clang.path, [
    ...pass.args,
    ...pass.dependencyArguments,
    "-o",
    pass.output,
  ]);
  const needsRepair = status !== 0 || stderr.includes(`[-W${overloadWarning}]`);
  const repaired = needsRepair
    ? await (await import("./second-reading.js")).readAgain(pass, complaintsIn(stderr))
    : undefined;
  const { succeeded, log } = repaired ?? { succeeded: status === 0, log: stderr };
  const refusals = succeeded && pass.side === "device" ? await finishDeviceCode(pass) : "";
  return {
    succeeded: succeeded && !refusals,
    log: withoutOverloadWarnings(log).replace(ownMacroNote, "") + refusals,
    isRepaired: repaired !== undefined,
  };
}

function withoutOverloadWarnings(log: string): string {
  const tag = `[-W${overloadWarning}]`;
  return log.includes(tag) ? logOf(complaintsIn(log).filter(({ message }) => !message.endsWith(tag))) : log;
}

/** Resolves with the errors that nvcc would have given, or with the empty string. */
async function finishDeviceCode(pass: CudaPass): Promise<string> {
  const ir = await readFile(pass.output, "utf8");
  await addSystemCalls(pass, ir);
  if (!isStrict(pass)) return "";
  const { findRefusals } = await import("./refusals.js");
  return findRefusals(ir, {
    extendedLambda: definesMacro(pass, "__CUDACC_EXTENDED_LAMBDA__"),
    relaxedConstexpr: definesMacro(pass, "__CUDACC_RELAXED_CONSTEXPR__"),
  });
}
