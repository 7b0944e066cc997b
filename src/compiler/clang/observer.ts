// Joins src/simt to the outside: LLVM's `opt`, and the settings that dump, time and verify its passes.
import { randomUUID } from "node:crypto";
import { invalidValue } from "../../base/errors.js";
import { includeDirectory } from "../../base/package.js";
import { flagSetting, textSetting } from "../../base/settings.js";
import type { CompilerHost } from "../../simt/pass-runner.js";
import { runToolOrThrow } from "../run-tool.js";
import type { Clang } from "../toolchains/clang.js";

let thisProcess: string | undefined;

/** For cache keys. Passes that are to be watched must really run, so no other process's results will do. */
export function observationKey(): unknown {
  if (!textSetting("HIPTS_DUMP_IR") && !flagSetting("HIPTS_TIME_PASSES")) return flagSetting("HIPTS_VERIFY_IR");
  thisProcess ??= randomUUID();
  return thisProcess;
}

/** Prints how long a step took, if that was asked for. */
export function reportTime(step: string, subject: string, milliseconds: number): void {
  if (flagSetting("HIPTS_TIME_PASSES"))
    process.stderr.write(`${milliseconds.toFixed(1).padStart(9)} ms  ${step}  ${subject}\n`);
}

export function compilerHost(clang: Clang, passNames: readonly string[]): CompilerHost {
  const dumped = textSetting("HIPTS_DUMP_IR")?.split(/\s*,\s*/) ?? [];
  const unknown = dumped.find((name) => name !== "all" && !passNames.includes(name));
  if (unknown !== undefined) throw invalidValue("HIPTS_DUMP_IR", `all, or some of ${passNames.join(", ")}`, unknown);
  return {
    library: includeDirectory,
    verifies: flagSetting("HIPTS_VERIFY_IR"),
    optimise: async (args, input) => (await runToolOrThrow(clang.opt, args, { input })).toString(),
    onPass(name, subject, milliseconds, print) {
      reportTime(name, subject, milliseconds);
      if (dumped.includes(name) || dumped.includes("all"))
        process.stderr.write(`; After ${name}: ${subject}\n${print()}\n`);
    },
  };
}
