// The environment without what `hipts exec` put into it.
//
// Under `hipts exec`, the variables that lead to a vendor's compilers and libraries lead to hipts's own toolkit, which
// always means the CPU device. So hipts looks for a vendor's tools, and runs them, in the environment that this gives.
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { invalidValue } from "../../base/errors.js";
import { textSetting } from "../../base/settings.js";

/** A file of this name is in each folder of the toolkit that a variable may name. */
export const toolkitMarker = ".hipts-toolkit";

/** The variables that hold a list of folders, in front of which the toolkit's is put. */
export const listVariables = ["PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CMAKE_PREFIX_PATH", "PYTHONPATH"] as const;

/** The variables that name the root of a vendor's toolkit. */
export const rootVariables = ["CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "HIP_PATH"] as const;

export function isToolkitFolder(folder: string): boolean {
  return folder !== "" && existsSync(`${folder}/${toolkitMarker}`);
}

/** The values that `hipts exec` replaced, by their variables' names. Null stands for one that was not set. */
export function replacedVariables(): Record<string, string | null> {
  const text = textSetting("HIPTS_REPLACED") ?? "{}";
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw invalidValue("HIPTS_REPLACED", "what `hipts exec` or `hipts env` set it to", text);
  }
}

/** A variable as it would be with no `hipts exec`. A root that was changed again since then keeps its new value. */
export function outerVariable(name: string): string | undefined {
  const value = process.env[name];
  if (value === undefined) return undefined;
  const folders = value.split(delimiter).filter((folder) => !isToolkitFolder(folder));
  return folders.length > 0 ? folders.join(delimiter) : (replacedVariables()[name] ?? undefined);
}

export function outerEnvironment(): NodeJS.ProcessEnv {
  const searched = [...listVariables, ...rootVariables].map((name) => [name, outerVariable(name)]);
  const restored = { ...process.env, ...replacedVariables(), ...Object.fromEntries(searched), HIPTS_REPLACED: null };
  return Object.fromEntries(
    Object.entries<string | null>(restored).flatMap(([name, value]) =>
      typeof value === "string" ? [[name, value]] : [],
    ),
  );
}
