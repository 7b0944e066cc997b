// `hipts types`: writes a typed TypeScript module for a kernel file.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { compileRequest, readSource } from "../../api/compile.js";
import { HipError, messageOf } from "../../base/errors.js";
import { createCpuCompiler } from "../../compiler/clang/index.js";
import type { Compiler } from "../../compiler/contract.js";
import { gpuCompilerFor } from "../../compiler/targets.js";
import { searchClang } from "../../compiler/toolchains/clang.js";
import { searchHiprtc, searchNvrtc } from "../../compiler/toolchains/rtc.js";
import { type CompileFlags, compileOptionsOf } from "../compile-options.js";
import { generatedMark, typedModule } from "./module.js";

const subject = "hipts types";

export async function typesCommand(file: string, flags: CompileFlags & { readonly out?: string }): Promise<void> {
  const { out = `${file}.ts` } = flags;
  const request = compileRequest(subject, await readSource(subject, file), compileOptionsOf(flags));
  const { description } = await (await anyCompiler()).compile(request);
  const urlOf = (path: string): string => {
    const steps = relative(dirname(resolve(out)), resolve(path)).split(sep);
    return steps.map(encodeURIComponent).join("/") || ".";
  };
  const { kernels, defines, includeDirs, fastMath } = request;
  const build = { fileUrl: urlOf(file), includeUrls: includeDirs.map(urlOf), kernels, defines, fastMath };
  await writeGenerated(out, typedModule(description, build));
  console.log(`Wrote ${out}`);
}

/** They all give the same types. With none installed, clang's error says what to do. */
async function anyCompiler(): Promise<Compiler> {
  if (!(await searchClang()).found) {
    if (searchNvrtc().found) return gpuCompilerFor("sm_80");
    if (searchHiprtc().found) return gpuCompilerFor("gfx90a");
  }
  return createCpuCompiler({ warpSize: 32, laneByLane: false });
}

async function writeGenerated(path: string, text: string): Promise<void> {
  const before = await readFile(path, "utf8").catch(() => "");
  if (before !== "" && !before.includes(generatedMark)) {
    const message = `${path} exists, and \`hipts types\` did not write it. Remove it, or choose another with --out`;
    throw new HipError("hipErrorInvalidValue", "argument", message);
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    if (text !== before) await writeFile(path, text);
  } catch (cause) {
    throw new HipError("hipErrorOperatingSystem", "argument", `Cannot write ${path}: ${messageOf(cause)}`, { cause });
  }
}
