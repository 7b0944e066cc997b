// The front end for OpenCL C 1.2. It gives the same kind of IR as HIP's does, with the built-in functions linked in.
import { realpath, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { invalidValue, messageOf, unsupported } from "../../base/errors.js";
import { Outline } from "../../simt/ir/outline.js";
import type { CompileRequest } from "../contract.js";
import { compileError, parseWarnings } from "../diagnostics.js";
import { runToolOrThrow } from "../run-tool.js";
import { withScratchDirectory } from "../scratch.js";
import { defineArguments, sourceForClang } from "../source.js";
import type { Clang } from "../toolchains/clang.js";
import { type FrontEndResult, includeArguments, irArguments, runClang, runFrontEnd } from "./front-end.js";
import { builtinsFor } from "./opencl-builtins.js";

/** What the CPU device supports. clang defines a macro for each of these, and for no other. */
const openClExtensions: readonly string[] = [
  "cl_khr_byte_addressable_store",
  "cl_khr_fp64",
  "cl_khr_global_int32_base_atomics",
  "cl_khr_global_int32_extended_atomics",
  "cl_khr_int64_base_atomics",
  "cl_khr_int64_extended_atomics",
  "cl_khr_local_int32_base_atomics",
  "cl_khr_local_int32_extended_atomics",
];

const languageArguments = [
  ...["-cc1", "-triple", "nvptx64-nvidia-cuda", "-emit-llvm", "-discard-value-names"],
  ...["-O2", ...irArguments],
  ...["-cl-std=CL1.2", "-finclude-default-header", "-fdeclare-opencl-builtins", "-ferror-limit", "19"],
  `-cl-ext=-all,${openClExtensions.map((name) => `+${name}`).join(",")}`,
  // The target is only a means. A source must not take it for an NVIDIA GPU.
  ...["-D__OPENCL_VERSION__=120", "-U__NVPTX__", "-U__PTX__", "-U__CUDA_ARCH__"],
];

export function runOpenClFrontEnd(clang: Clang, request: CompileRequest, warpSize: number): Promise<FrontEndResult> {
  return withScratchDirectory(async (scratch) => {
    const module = await compileModule(clang, request);
    const outline = new Outline(module.ir);
    if (usesImages(outline)) throw unsupported(`${request.name}: OpenCL's images and samplers are not supported`);
    const { ir, source } = builtinsFor(module.ir, outline);
    const libraryRequest = {
      ...request,
      text: source,
      name: "built-ins",
      directory: scratch,
      defines: {},
      includeDirs: [],
      flushesSubnormals: false,
      dividesExactly: true,
    };
    const library = await runFrontEnd(clang, libraryRequest, warpSize).catch((cause) => {
      const [summary] = messageOf(cause).split("\n");
      throw unsupported(`${request.name} calls a function that is neither defined nor supported (${summary})`, {
        cause,
      });
    });
    const files = [...module.dependencies.files, ...library.dependencies.files];
    return {
      ...module,
      ir: await link(clang, ir, library.ir, scratch),
      dependencies: { ...module.dependencies, files },
    };
  });
}

function usesImages({ functions, metadata }: Outline): boolean {
  const typeNames = metadata.nodesOfKind("DICompositeType").map((type) => type.string("name") ?? "");
  if (typeNames.some((name) => /^opencl_(image\w+|sampler)_t$/.test(name))) return true;
  return functions.some(({ name }) => name.startsWith("__translate_sampler"));
}

async function compileModule(clang: Clang, request: CompileRequest): Promise<FrontEndResult> {
  if (request.kernels.length > 0) throw invalidValue("kernels", "none, as OpenCL C has no templates", request.kernels);
  const args = [
    ...languageArguments,
    ...(request.fastMath ? ["-ffp-contract=fast", "-D__FAST_RELAXED_MATH__=1"] : ["-ffp-contract=on"]),
    ...includeArguments(request),
    ...defineArguments(request),
    ...["-o", "-"],
  ];
  const { status, stdout, stderr, files } = await runClang(clang, args, sourceForClang(request), "cl");
  if (status !== 0) throw compileError(request.name, stderr);
  const dependencies = { files, searchPath: [request.directory, ...request.includeDirs], text: request.text };
  return { ir: stdout.toString(), warnings: parseWarnings(stderr), dependencies };
}

/** llvm-link comes with opt. */
async function link(clang: Clang, module: string, library: string, scratch: string): Promise<string> {
  await writeFile(join(scratch, "library.ll"), library);
  const linker = join(dirname(await realpath(clang.opt)), "llvm-link");
  return (await runToolOrThrow(linker, ["-S", "-", "library.ll"], { input: module, cwd: scratch })).toString();
}
