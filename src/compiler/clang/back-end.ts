// Builds the host's IR for a kernel into a shared library, for this processor or the one that a setting names.
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { textSetting } from "../../base/settings.js";
import type { Processor } from "../../simt/lower/vector/variant.js";
import { cachedValue } from "../cache/index.js";
import { runToolOrThrow } from "../run-tool.js";
import type { Clang } from "../toolchains/clang.js";

const processorFile = "/proc/cpuinfo";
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
    return { value: processors[family] };
  });
}

export async function buildLibrary(clang: Clang, ir: string, output: string): Promise<void> {
  const args = ["-x", "ir", "-", "-O2", `-march=${targetName()}`, "-Wno-override-module", "-fPIC", "-shared"];
  await runToolOrThrow(clang.path, [...args, "-nostartfiles", "-lm", "-o", output], { input: ir });
}
