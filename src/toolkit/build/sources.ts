// Decides which language each source file is in.
import { existsSync, readFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { cannotRead } from "../../base/errors.js";
import { isFile } from "../../compiler/cache/index.js";
import { toolkitMarker } from "../../compiler/toolchains/environment.js";
import type { BuildRequest } from "./flags.js";

export type KernelLanguage = "cuda" | "hip";
export type Language = KernelLanguage | "c++" | "c";

export interface Source {
  readonly path: string;
  readonly language: Language;
}

export interface KernelSource extends Source {
  readonly language: KernelLanguage;
}

const commentOrLiteral = /\/\/.*|\/\*[\s\S]*?\*\/|R"(\w*)\([\s\S]*?\)\1"|(?<!include\s*)"(?:\\.|[^"\\\n])*"/g;
const includeLine = /^\s*#\s*include\s*["<]([^">\n]+)/gm;

export function hasKernels(language: Language): language is KernelLanguage {
  return language === "cuda" || language === "hip";
}

export function sourcesOf(request: BuildRequest): Source[] {
  return request.sources.map((path) => ({ path, language: languageOf(path, request) }));
}

/** The one file of a request for a module, which holds kernels whatever its name. */
export function kernelSourceOf(request: BuildRequest): Source {
  const source = sourcesOf(request)[0]!;
  return hasKernels(source.language) ? source : { ...source, language: "hip" };
}

/** The include folders, less those of a vendor's SDK, whose place our headers take, and those of our toolkit. */
export function userIncludeDirs({ includeDirs }: BuildRequest): string[] {
  return includeDirs.filter((folder) => !isSdkIncludeFolder(folder));
}

export function isSdkIncludeFolder(folder: string): boolean {
  return ["crt/host_defines.h", "hip/amd_detail", toolkitMarker].some((mark) => existsSync(resolve(folder, mark)));
}

/** nvcc takes a .cpp file for plain C++ and hipcc for HIP, so what the file holds has to settle it. */
function languageOf(path: string, request: BuildRequest): Language {
  const code = readCode(path);
  const extension = extname(path);
  const plain = request.plainSources?.[path];
  if (plain) return plain;
  if (extension === ".c") return "c";
  if (request.language) return request.language;
  if (extension === ".cu") return "cuda";
  if (extension === ".hip" || includesHipRuntime(path, userIncludeDirs(request), new Set())) return "hip";
  return /\b__global__\b|<<</.test(code) && !code.includes("__CUDACC__") ? "cuda" : "c++";
}

function includesHipRuntime(path: string, folders: readonly string[], seen: Set<string>): boolean {
  if (seen.has(path)) return false;
  seen.add(path);
  return [...readCode(path).matchAll(includeLine)].some(([, name]) => {
    if (/^hip\/(?!hip_runtime_api|hiprtc|hip_version)/.test(name!)) return true;
    const header = [dirname(path), ...folders].map((folder) => resolve(folder, name!)).find(isFile);
    return header !== undefined && includesHipRuntime(header, folders, seen);
  });
}

function readCode(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path)).replace(commentOrLiteral, " ");
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}
