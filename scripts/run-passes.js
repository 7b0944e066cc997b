// Runs passes of the CPU device's compiler on a file of LLVM IR, and prints what they leave:
//
//   node scripts/run-passes.js FILE [--passes a,b] [--block 16,16] [--lanes 32] [--warp-size 32] [--processor avx2]
//
// A line "; run: OPTIONS" in the file gives defaults. `--block any` stands for the build that serves every shape.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { compilerHost } from "#internal/compiler/clang/observer.js";
import { findClang } from "#internal/compiler/toolchains/clang.js";
import { passNames, processors } from "#internal/simt/index.js";
import { runPassesAlone } from "#internal/simt/pass-runner.js";

const options = Object.fromEntries(
  ["passes", "block", "lanes", "warp-size", "processor"].map((name) => [name, { type: "string" }]),
);

/** Resolves with the IR after the passes, each of which is verified. */
export async function runPassesOn(file, args = []) {
  const ir = readFileSync(file, "utf8");
  const defaults = /^; run: (.*)/m.exec(ir)?.[1].trim().split(/\s+/) ?? [];
  const { values } = parseArgs({ args: [...defaults, ...args], options });
  const { passes, block = "32", processor = "avx512", "warp-size": warpSize = "32", lanes = warpSize } = values;
  if (!Object.hasOwn(processors, processor)) throw new Error(`--processor is one of ${Object.keys(processors)}`);
  const target = {
    warpSize: Number(warpSize),
    lanes: Number(lanes),
    block: block === "any" ? undefined : [...block.split(",").map(Number), 1, 1].slice(0, 3),
    processor: processors[processor],
  };
  const host = { ...compilerHost(await findClang(), passNames), verifies: true };
  return runPassesAlone(ir, passes?.split(",") ?? [], target, host);
}

if (process.argv[1] === import.meta.filename) {
  const [file, ...args] = process.argv.slice(2);
  process.stdout.write(await runPassesOn(file, args));
}
