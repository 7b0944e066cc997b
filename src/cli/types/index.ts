// `hipts types`: writes a typed TypeScript module for a kernel file.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, parse, relative, resolve, sep } from "node:path";
import { compileRequest, readSource } from "../../api/compile.js";
import { badCommand, cannotWrite } from "../../base/errors.js";
import { createCpuCompiler } from "../../compiler/clang/index.js";
import type { Compiler } from "../../compiler/contract.js";
import { gpuCompilerFor } from "../../compiler/targets.js";
import { searchClang } from "../../compiler/toolchains/clang.js";
import { searchHiprtc, searchNvrtc } from "../../compiler/toolchains/rtc.js";
import { type CompileFlags, compileOptionsOf } from "../compile-options.js";
import { generatedMark, typedModule } from "./module.js";
import { projectAround } from "./project.js";

const subject = "hipts types";

export async function typesCommand(file: string, flags: CompileFlags & { readonly out?: string }): Promise<void> {
  const { out = `${file}.ts` } = flags;
  const request = compileRequest(subject, await readSource(subject, file), compileOptionsOf(flags));
  const { description } = await (await anyCompiler()).compile(request);
  const urlOf = (path: string): string => {
    const steps = relative(dirname(resolve(out)), resolve(path)).split(sep);
    return steps.map(encodeURIComponent).join("/") || ".";
  };
  const { text, kernels, defines, includeDirs, fastMath } = request;
  const { isCommonJs, guessesExtensions } = projectAround(out);
  const build = { fileUrl: urlOf(file), includeUrls: includeDirs.map(urlOf), text, kernels, defines, fastMath };
  await writeGenerated(out, typedModule(description, { ...build, isCommonJs }));
  console.log(`Wrote ${out}`);
  if (guessesExtensions && resolve(out) === `${resolve(file)}.ts`) await refuseImportsOf(file);
}

/**
 * TypeScript takes `import "./k.hip"` for k.hip.ts, but Node and bundlers take it for the C++ file. It looks for
 * k.d.hip.ts first, so an empty one turns that import into an error of the type checker's.
 */
async function refuseImportsOf(file: string): Promise<void> {
  const { dir, base, name, ext } = parse(file);
  if (ext === "") return;
  const path = join(dir, `${name}.d${ext}.ts`);
  const advice = `Import "./${base}.js", and not "./${base}", which is the C++ file`;
  await writeGenerated(path, `// ${generatedMark}. ${advice}.\nexport {};\n`);
  console.log(`Wrote ${path}. ${advice}`);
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
    throw badCommand(message);
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    if (text !== before) await writeFile(path, text);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}
