// Builds the host's IR for a kernel into a shared library, for this machine's processor or the one that a setting names.
import { cpus } from "node:os";
import { textSetting } from "../../base/settings.js";
import { runToolOrThrow } from "../run-tool.js";
import type { Clang } from "../toolchains/clang.js";

export function targetName(): string {
  return textSetting("HIPTS_CPU_TARGET") ?? "native";
}

/** For cache keys: a cache may be shared between machines. */
export function targetIdentity(): string {
  return `${targetName()} ${cpus()[0]?.model}`;
}

export async function buildLibrary(clang: Clang, ir: string, output: string): Promise<void> {
  const args = ["-x", "ir", "-", "-O2", `-march=${targetName()}`, "-Wno-override-module", "-fPIC", "-shared"];
  await runToolOrThrow(clang.path, [...args, "-nostartfiles", "-lm", "-o", output], { input: ir });
}
