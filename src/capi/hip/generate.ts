// From the table of functions: the headers that declare them in each spelling, and the source of their stubs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { includeDirectory } from "../../base/package.js";
import { statuses } from "../../base/statuses.js";
import { cudaSpellings, withoutTwin } from "../../names/index.js";
import { type AnyType, Macros } from "../bridge/c-types.js";
import { Declarations } from "../bridge/declarations.js";
import type { ApiFunction } from "./define.js";
import { compilerStatus, isStatusOfDriver, status } from "./statuses.js";
import { families, isCompilerFunction, table } from "./table.js";

export const hostIncludeDirectory = join(includeDirectory, "hipts", "host");

interface Entry {
  readonly name: string;
  readonly index: number;
  readonly definition: ApiFunction;
}

const isDriverName = (name: string): boolean => /^cu[A-Z]/.test(name);

/** The names that the other headers in the folder see to: at the start of a definition, a declaration or a macro. */
function namesIn(...files: string[]): Set<string> {
  const text = files.map((file) => readFileSync(join(hostIncludeDirectory, file), "utf8")).join("\n");
  const pattern = /^(?:#define (\w+)|typedef .*?(\w+)\)?(?:\(.*\))?;|(?:\w[\w *<>:]*[ *])(\w+)\()/gm;
  return new Set(Array.from(text.matchAll(pattern), (match) => (match[1] ?? match[2] ?? match[3])!));
}

const entries: readonly Entry[] = table.map(([name, definition], index) => ({ name, index, definition }));
const runtimeEntries = entries.filter(({ name }) => !isDriverName(name));

/** A function of the driver API is HIP's with other types, unless it is defined apart. */
function driverEntries(): Entry[] {
  const apart = new Set([...table.map(([name]) => name), ...namesIn("driver.h")]);
  const twins = entries.flatMap((entry) =>
    isCompilerFunction(entry.name) ? [] : cudaSpellings(entry.name).driver.map((name) => ({ ...entry, name })),
  );
  const own = twins.filter(({ name }) => !apart.has(name) && !apart.has(name.replace(/_v\d$/, "")));
  return [...entries.filter(({ name }) => isDriverName(name)), ...own];
}

function resultOf(name: string): string {
  return isDriverName(name) ? "CUresult" : isCompilerFunction(name) ? "hiprtcResult" : "hipError_t";
}

function prototype(declarations: Declarations, { name, definition }: Entry, hasDefaults: boolean): string {
  return `${resultOf(name)} ${name}(${declarations.parameters(definition.parameters, hasDefaults)})`;
}

function declareFunctions(declarations: Declarations, functions: readonly Entry[]): void {
  for (const entry of functions) declarations.add(entry.name, () => `${prototype(declarations, entry, true)};`);
}

function runtimeDeclarations(): Declarations {
  const declarations = new Declarations("runtime");
  for (const value of [status, compilerStatus, ...families.flatMap((family) => Object.values<unknown>(family))]) {
    if (value instanceof Macros) {
      for (const [name, meaning] of Object.entries(value.members)) {
        const text = typeof meaning === "number" && meaning < 0 ? `(${meaning})` : meaning;
        declarations.add(name, () => `#define ${name} ${text}`);
      }
    } else if (typeof value === "object" && value !== null && "shape" in value) {
      declarations.spell((value as AnyType).shape);
    }
  }
  declareFunctions(
    declarations,
    runtimeEntries.filter(({ name }) => !/^__hip(Register|tsEnd|tsNext|tsStart)/.test(name)),
  );
  return declarations;
}

function statusSpelling(name: string, api: "runtime" | "driver"): string | undefined {
  return cudaSpellings(name)[api][0];
}

/** CUDA names that HIP lacks are declared as the runtime API spells them; the driver's follow from those. */
function driverSpelling(name: string): string | undefined {
  const words = (text: string): string => text.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toUpperCase();
  if (name === "cudaErrorDevicesUnavailable") return "CUDA_ERROR_DEVICE_UNAVAILABLE";
  if (name === "cudaErrorUnsupportedDevSideSync") return "CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC";
  if (name.startsWith("cudaError")) return `CUDA_ERROR_${words(name.slice("cudaError".length))}`;
  if (!name.startsWith("cudaDevAttr")) return undefined;
  const attribute = words(name.slice("cudaDevAttr".length).replace(/^Max(?=Texture|Surface)/, "Maximum"));
  return `CU_DEVICE_ATTRIBUTE_${attribute.replace(/(\d)_?D_?/, "$1D_").replace("_CUBEMAP", "CUBEMAP")}`;
}

/** The statuses for which `cudaGetErrorName` has no name. */
const unnamedInRuntime = new Set(["hipErrorContextAlreadyCurrent", "hipErrorRuntimeMemory", "hipErrorRuntimeOther"]);

function driverStatuses(): Record<string, number> {
  const named = Object.entries(statuses).flatMap(([name, [value]]) => {
    const spellings = name.startsWith("cuda") ? [driverSpelling(name)!] : cudaSpellings(name).driver;
    return spellings.map((spelling) => [spelling, value]);
  });
  return Object.fromEntries(named);
}

/** A macro for each name of CUDA's that stands for one of `hipNames`, and that is not declared in its own right. */
function aliases(hipNames: Iterable<string>, api: "runtime" | "driver", isTaken: (name: string) => boolean): string[] {
  const lines = new Map<string, string>();
  for (const hipName of hipNames) {
    const spellings = cudaSpellings(hipName)[api];
    // HIP has added names since the translator's table was made, and spells them after CUDA's.
    const guess =
      api === "runtime" ? /^hip[A-Z]/.test(hipName) && hipName.replace(/^hip/, "cuda") : driverSpelling(hipName);
    const isGuessed = guess && spellings.length === 0 && (api === "driver" || withoutTwin(guess) !== undefined);
    for (const name of isGuessed ? [guess] : spellings) {
      // A CUDA name that is declared in its own right is more exact than the twin that HIP offers for it.
      if (!isTaken(name) && (!lines.has(name) || hipName.startsWith("cuda")))
        lines.set(name, `#define ${name} ${hipName}`);
    }
  }
  return [...lines.values()];
}

function handleTags({ lines }: Declarations): string[] {
  const tags = new Set(lines.flatMap((line) => /^typedef struct (\w+)\* /.exec(line)?.[1] ?? []));
  return [...tags].flatMap((tag) => {
    const { driver, runtime } = cudaSpellings(tag);
    return [...driver, ...runtime].map((name) => `#define ${name} ${tag}`);
  });
}

function header(job: string, includes: readonly string[], ...body: string[]): string {
  const opening = [
    `// ${job}`,
    "// Generated by scripts/generate-host-api.js from src/capi/hip. Do not edit.",
    "// clang-format off",
  ];
  const lines = [...opening, "#pragma once", "", ...includes.map((file) => `#include "${file}"`), "", ...body];
  return `${lines.join("\n")}\n`;
}

function inC({ lines }: Declarations): string[] {
  return ["__HIPTS_BEGIN_API", ...lines, "__HIPTS_END_API"];
}

/** The generated headers, by file name. */
export function generatedHeaders(): Record<string, string> {
  const runtime = runtimeDeclarations();
  const hipNames = new Set([...runtime.names, ...namesIn("runtime.h", "overloads.h")]);
  const apart = namesIn("cuda.h", "driver.h");

  const driver = new Declarations("driver", runtime.names);
  driver.add("CUresult", () =>
    driver.enumeration("cudaError_enum", driverStatuses()).replace(/cudaError_enum;$/, "CUresult;"),
  );
  driver.names.add("cudaError_enum");
  driver.add("CUdeviceptr", () => "typedef unsigned long long CUdeviceptr;");
  driver.add("CUstreamCallback", () => "typedef void (*CUstreamCallback)(hipStream_t, CUresult, void*);");
  declareFunctions(driver, driverEntries());

  const isTaken = (name: string): boolean => apart.has(name) || hipNames.has(name) || driver.has(name);
  const driverAliases = aliases(hipNames, "driver", (name) => isTaken(name) || isDriverName(name));
  return {
    "generated_hip.h": header("HIP's host API: its types, constants and functions.", ["linkage.h"], ...inC(runtime)),
    "generated_tags.h": header(
      "The structs behind CUDA's handles, which programs declare for themselves so as to do without its headers.",
      [],
      ...handleTags(runtime),
    ),
    "generated_cuda.h": header(
      "The names of CUDA's runtime API and of NVRTC, as HIP's.",
      ["generated_hip.h", "generated_tags.h"],
      ...aliases(hipNames, "runtime", isTaken),
    ),
    "generated_driver.h": header("CUDA's driver API.", ["generated_hip.h"], ...inC(driver), ...driverAliases),
  };
}

function stub(declarations: Declarations, entry: Entry): string {
  const fields = Object.entries(entry.definition.parameters);
  const members = fields.map(([name, type]) => `${declarations.declarator(type, `_${name}`)};`).join(" ");
  const index = entry.index + (isDriverName(entry.name) ? table.length : 0);
  const call = `${entry.definition.caller ?? "hiptsCall"}(${(1 << 16) + index}, &arguments, sizeof arguments)`;
  return [
    `EXPORT ${prototype(declarations, entry, false)} {`,
    `  const struct { ${members} } arguments = {${fields.map(([name]) => `_${name}`).join(", ")}};`,
    // The handlers read by the description's layout, so the compiler is made to agree with it.
    `  _Static_assert(sizeof arguments == ${entry.definition.arguments.size}, "${entry.name}");`,
    `  return ${resultOf(entry.name) === "hipError_t" ? `hiptsRemember(${call})` : call};`,
    "}",
  ].join("\n");
}

function statusTable(name: string, rows: readonly (readonly (string | number | undefined)[])[]): string {
  const lines = rows.map((row) => `  {${row.map((cell) => JSON.stringify(cell) ?? "0").join(", ")}},\n`);
  return `const StatusText ${name}[] = {\n${lines.join("")}  {0}};`;
}

/** C source, to follow native/program/bridge*. */
export function stubSource(): string {
  const [runtime, driver] = [new Declarations("runtime"), new Declarations("driver")];
  const indexOf = (wanted: string): number => table.findIndex(([name]) => name === wanted);
  const runtimeRows = Object.entries(statuses).map(([name, [value, description]]) => {
    const cudaName = name.startsWith("cuda") ? name : (statusSpelling(name, "runtime") ?? name.replace(/^hip/, "cuda"));
    const driverName = isStatusOfDriver(value)
      ? (statusSpelling(name, "driver") ?? driverSpelling(cudaName))
      : undefined;
    return [value, name, unnamedInRuntime.has(name) ? undefined : cudaName, driverName, description];
  });
  const compilerRows = Object.entries(compilerStatus.values).map(([name, value]) => [
    value,
    `HIPRTC_${name}`,
    `NVRTC_${name}`,
    0,
    0,
  ]);
  return [
    ...runtimeEntries.filter(({ name }) => !/^__hipts(End|Next|Start)/.test(name)).map((entry) => stub(runtime, entry)),
    ...driverEntries().map((entry) => stub(driver, entry)),
    statusTable("runtimeStatuses", runtimeRows),
    statusTable("compilerStatuses", compilerRows),
    `const int startDriverFunction = ${(1 << 16) + indexOf("__hiptsStartDriver")};`,
  ].join("\n");
}
