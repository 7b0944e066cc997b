// The compiler that a driver leaves plain C and C++ files to, and links with: g++ for nvcc, and clang for hipcc.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { badCommand } from "../../base/errors.js";
import { cachedValue, isFile } from "../../compiler/cache/index.js";
import { runTool } from "../../compiler/run-tool.js";
import type { Clang } from "../../compiler/toolchains/clang.js";
import { fileIdentity, pathList } from "../../compiler/toolchains/search.js";
import type { Invocation } from "./invocation.js";

export interface HostCompiler {
  readonly path: string;
  /** What a link needs after its inputs, if this is a C compiler. */
  readonly libraries: readonly string[];
}

export function hostCompilerOf({ driver, hostCompiler }: Invocation, clang: Clang): HostCompiler {
  if (hostCompiler !== undefined) {
    const isFolder = existsSync(hostCompiler) && statSync(hostCompiler).isDirectory();
    const path = findProgram(isFolder ? join(resolve(hostCompiler), "g++") : hostCompiler);
    if (path === undefined) throw badCommand(`-ccbin names ${hostCompiler}, where there is no compiler`);
    return { path, libraries: /\+\+[^/]*$/.test(path) ? [] : ["-lstdc++", "-lm"] };
  }
  const gxx = driver === "nvcc" ? findProgram("g++") : undefined;
  return { path: gxx ?? join(dirname(realpathSync(clang.path)), "clang++"), libraries: [] };
}

function findProgram(name: string): string | undefined {
  return (name.includes(sep) ? [resolve(name)] : pathList("PATH").map((folder) => resolve(folder, name))).find(isFile);
}

const noComplaint = { status: 0, stderr: "" };

/**
 * clang compiles the host code of a file with kernels, whatever the host compiler is. This gives the flags for clang
 * that stand for `options`: those that it knows too, and one that gives it the host compiler's C++ library. Rejects if
 * the host compiler itself refuses one.
 */
export function flagsForClang(
  host: HostCompiler,
  clang: Clang,
  options: readonly (readonly string[])[],
): Promise<string[]> {
  return cachedValue(["host flags", fileIdentity(host.path), clang.identity, options], async () => {
    const candidates = options.flatMap((words) =>
      words[0] === "--sysroot" ? words.join("=") : words.length === 1 ? words : [],
    );
    const [checked, library, known] = await Promise.all([
      options.length > 0 ? runTool(host.path, [...options.flat(), "-E", "-x", "c++", "-"]) : noComplaint,
      runTool(host.path, ["-print-libgcc-file-name"]),
      candidates.length > 0 ? runTool(clang.path, [...candidates, "-###", "-c", "-x", "c++", "-"]) : noComplaint,
    ]);
    if (checked.status !== 0) throw badCommand(checked.stderr.trim());
    const complaints = known.stderr.split("\n").filter((line) => /^\S+ (error|warning): /.test(line));
    const isRefused = (flag: string): boolean =>
      complaints.some((line) => line.includes(`'${flag}'`) || line.includes(`'${flag.replace(/=.*/s, "=")}'`));
    const installation = dirname(library.stdout.toString().trim());
    const isGcc = existsSync(join(installation, "crtbegin.o"));
    const chooses = candidates.some((flag) => /^--(gcc-|sysroot)/.test(flag));
    const own = isGcc && !chooses ? [`--gcc-install-dir=${installation}`] : [];
    return { value: [...own, ...candidates.filter((flag) => !isRefused(flag))] };
  });
}
