// What the steps of one call of a driver share, and how they run other programs and write their results.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cannotWrite } from "../../base/errors.js";
import { toolFailure, toolKilled } from "../../compiler/run-tool.js";
import type { Clang } from "../../compiler/toolchains/clang.js";
import type { ToolkitLayout } from "../folder/layout.js";
import type { Target } from "./architectures.js";
import type { HostCompiler } from "./host-compiler.js";
import type { Invocation } from "./invocation.js";
import { showCommand } from "./words.js";

export interface Session {
  readonly invocation: Invocation;
  readonly toolkit: ToolkitLayout;
  readonly target: Target;
  readonly clang: Clang;
  readonly host: HostCompiler;
}

/** Another program failed, and has already said why. The driver ends with its status. */
export class StepFailed extends Error {
  constructor(readonly status: number) {
    super(`A step failed with status ${status}`);
  }
}

/** Shows a step if `-v` asks for that. Returns whether it is to be carried out. */
export function announce({ invocation }: Session, words: readonly string[]): boolean {
  if (invocation.isVerbose) process.stderr.write(`${invocation.driver === "nvcc" ? "#$" : ""} ${showCommand(words)}\n`);
  return !invocation.isDryRun;
}

/** Runs a program on the driver's own streams. `explain` may throw a better error, given what a failure printed. */
export function runStep(
  session: Session,
  program: string,
  args: readonly string[],
  explain?: (log: string) => void,
): void {
  if (!announce(session, [program, ...args])) return;
  const { error, signal, status, stderr } = spawnSync(program, args, {
    stdio: ["inherit", "inherit", explain ? "pipe" : "inherit"],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (error) throw toolFailure(`Cannot start ${program}: ${error.message}`, "", error);
  if (explain) process.stderr.write(stderr);
  if (signal) throw toolKilled(program, signal, "");
  if (status === 0) return;
  explain?.(stderr.toString());
  throw new StepFailed(status ?? 1);
}

/** The path "-" stands for standard output. */
export function writeOutput(path: string, contents: Uint8Array | string): void {
  try {
    if (path === "-") process.stdout.write(contents);
    else writeFileSync(path, contents);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}
