// Builds the host's IR for a kernel into a shared library, for this processor or the one that a setting names.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { textSetting } from "../../base/settings.js";
import type { IrModule } from "../../simt/ir/model.js";
import type { Unit } from "../../simt/lower/split/units.js";
import type { Processor } from "../../simt/lower/vector/variant.js";
import { cachedValue } from "../cache/index.js";
import { runToolOrThrow } from "../run-tool.js";
import { withScratchDirectory } from "../scratch.js";
import type { Clang } from "../toolchains/clang.js";

const processorFile = "/proc/cpuinfo";
/** A kernel may load or store 16 bytes atomically. LLVM's oldest x86 target would call a library for that. */
const wideAtomics = process.arch === "x64" ? ["-mcx16"] : [];
let machine: string | undefined;

function targetName(): string {
  return textSetting("HIPTS_CPU_TARGET") ?? "native";
}

/** For cache keys: a cache may be shared between machines. */
export function targetIdentity(): string {
  machine ??= describeMachine();
  return `${targetName()} ${machine}`;
}

/** Virtual machines give one name, such as "AMD EPYC", to processors with different instructions. */
function describeMachine(): string {
  const facts = existsSync(processorFile) ? readFileSync(processorFile, "latin1") : "";
  return `${cpus()[0]?.model} ${/^(?:flags|Features)\s*:(.*)/m.exec(facts)?.[1]}`;
}

/** Which vector instructions the target has. */
export function findProcessor(clang: Clang): Promise<Processor> {
  return cachedValue(["processor", clang.identity, targetIdentity()], async () => {
    const args = ["-x", "c", "-", "-E", "-dM", `-march=${targetName()}`];
    const macros = (await runToolOrThrow(clang.path, args)).toString();
    const family = macros.includes("__AVX512BW__") ? "avx512" : macros.includes("__AVX2__") ? "avx2" : "other";
    const { processors } = await import("../../simt/index.js");
    return { value: { ...processors[family], hasFusedMultiplyAdd: /\b(__FMA__|__ARM_FEATURE_FMA)\b/.test(macros) } };
  });
}

const linkArguments = ["-shared", "-nostartfiles", "-lm"];
/** All that a light unit gets in place of `-O2`. Its variables are promoted, and repeated loads and splats merged. */
const tidyingArguments = ["-passes=sroa,early-cse,simplifycfg", "-data-layout=e-i64:64-i128:128-n32:64"];

function compileArguments(): string[] {
  return ["-x", "ir", "-O2", `-march=${targetName()}`, ...wideAtomics, "-Wno-override-module", "-fPIC"];
}

/** A kernel of ordinary size is one run of clang. The pieces of a long one are built on all cores, and then linked. */
export async function buildLibrary(clang: Clang, library: IrModule, output: string): Promise<void> {
  const { unitsOf } = await import("../../simt/index.js");
  const units = unitsOf(library, availableParallelism());
  if (units.length === 1) {
    const input = units[0]?.print() ?? "";
    await runToolOrThrow(clang.path, [...compileArguments(), "-", ...linkArguments, "-o", output], { input });
    return;
  }
  await withScratchDirectory(async (scratch) => {
    const objects = units.map((unit, index) => buildObject(clang, unit, join(scratch, String(index))));
    // The folder must outlive every tool that works in it, even when one of them fails.
    await Promise.allSettled(objects);
    await runToolOrThrow(clang.path, [...(await Promise.all(objects)), ...linkArguments, "-o", output]);
  });
}

/** Resolves with the object's path. */
async function buildObject(clang: Clang, unit: Unit, stem: string): Promise<string> {
  const [source, object] = [`${stem}.ll`, `${stem}.o`];
  writeFileSync(source, unit.print());
  const isLight = unit.effort === "light";
  if (isLight) await runToolOrThrow(clang.opt, [...tidyingArguments, source, "-o", source]);
  const effort = isLight ? ["-Xclang", "-disable-llvm-passes"] : [];
  await runToolOrThrow(clang.path, [...compileArguments(), ...effort, "-c", source, "-o", object]);
  return object;
}
