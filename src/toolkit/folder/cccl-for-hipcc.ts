// Writes the headers through which a file that hipcc compiles reads CCCL.
//
// Such a file has HIP's API and macros, and CCCL needs CUDA's. So each of CCCL's headers gets a wrapper, within which
// `__CUDACC__` and `__CUDA_ARCH__` are defined and CUDA's names mean CUDA's API. That API is declared with HIP's types for
// statuses, streams and events, which are all that passes between a program and CCCL.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { includeDirectory } from "../../base/package.js";
import type { Cccl } from "../../compiler/toolchains/cccl.js";
import { apis } from "../../names/abi/index.js";
import { allTwins } from "../../names/index.js";

const hipTypes = { cudaError: "hipError_t", CUstream_st: "ihipStream_t", CUevent_st: "ihipEvent_t" };
/** Programs do not include these, and nor does hipCUB. */
const privateHeader =
  /\/__|^cuda\/(experimental|std\/detail)\/|^cub\/(agent|detail|.*\/(dispatch|specializations))\/|\.inl$/;
/** C++ lets an enum hold no more bits than its members need, and HIP's statuses end a little above a thousand. */
const mostOfHipStatus = 2047;

/** Each header's text, by the name with which it is included. */
export function headersForHipcc({ headerFolders }: Cccl): Map<string, string> {
  const names = Object.entries(headerFolders).flatMap(([part, folder]) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
      .map((name) => join(part, name)),
  );
  const wrappers = names.filter((name) => !privateHeader.test(name)).map((name) => [name, wrapperOf(name)] as const);
  // Portable programs define CUDA's names as macros for HIP's. Those are set aside, along with the ones changed here.
  const macros = [...allTwins().keys(), ...Object.keys(hipTypes), "__CUDACC__", "__CUDA_ARCH__", "__HIPTS_IN_CCCL"];
  return new Map([
    ...wrappers,
    ["hipts_enter_cccl.h", entering(macros)],
    ["hipts_leave_cccl.h", macros.map((name) => `#pragma pop_macro("${name}")\n`).join("")],
  ]);
}

function wrapperOf(name: string): string {
  return `#ifdef __HIPTS_IN_CCCL
#include_next <${name}>
#else
#include <hipts_enter_cccl.h>
#include_next <${name}>
#include <hipts_leave_cccl.h>
#endif
`;
}

function entering(macros: readonly string[]): string {
  return `#pragma clang system_header
${macros.map((name) => `#pragma push_macro("${name}")\n#undef ${name}`).join("\n")}
#define __HIPTS_IN_CCCL 1
#define __CUDACC__ 1
#ifdef __HIP_DEVICE_COMPILE__
#define __CUDA_ARCH__ 800
#endif
${Object.entries(hipTypes)
  .map(([cuda, hip]) => `#define ${cuda} ${hip}`)
  .join("\n")}
#ifndef __HIPTS_DEFINES_cudaError
#define __HIPTS_DEFINES_cudaError
${statusConstants().join("\n")}
#endif
#include <cuda_runtime.h>
${["cuda_runtime.h", "cuda_driver.h"].map(macrosOf).join("")}`;
}

function statusConstants(): string[] {
  const type = apis.cudaRuntime.definition("cudaError")?.type;
  return (type?.kind === "enum" ? type.members : []).map(([name, value]) =>
    Number(value) > mostOfHipStatus
      ? `constexpr int ${name} = ${value};`
      : `constexpr auto ${name} = hipError_t(${value});`,
  );
}

/** A header is read only once, but its macros, which come before its declarations, are needed at each entry. */
function macrosOf(header: string): string {
  const text = readFileSync(join(includeDirectory, "hipts", "host", "generated", header), "utf8");
  return text.slice(text.indexOf("#define "), text.indexOf("__HIPTS_BEGIN_API"));
}
