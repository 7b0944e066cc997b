// The clang command for each pass over a source file: the host's, and for a kernel language the device's too.
import { join } from "node:path";
import { includeDirectory } from "../../base/package.js";
import { cc1Command } from "../../compiler/clang/cc1.js";
import {
  debuggerArguments,
  deviceArguments,
  driverArguments,
  languageArguments,
  ownIncludeDirectories,
  zeroedLocals,
} from "../../compiler/clang/front-end.js";
import type { Clang } from "../../compiler/toolchains/clang.js";
import { type BuildRequest, cxxStandard, type DriverSettings } from "./flags.js";
import { hasKernels, type Language } from "./sources.js";

export type Side = "host" | "device";

/** All that a build's steps share. */
export interface Build {
  readonly clang: Clang;
  readonly request: BuildRequest;
  readonly warpSize: 32 | 64;
}

/** clang's new driver leaves the registration of linked device code to a tool of its own. */
const kernelDriverArguments = [...driverArguments, "--no-offload-new-driver", "-fuse-cuid=none"];

/** These change what types mean or which source is accepted, so both sides must agree on them. */
const flagsForBothSides = [
  /^-f(no-)?((un)?signed-char|short-enums|pack-struct.*|exceptions|rtti|char8_t|ms-extensions)$/,
  /^-f(no-)?(template-.*|constexpr-.*|bracket-depth.*|sized-deallocation|aligned-new|coroutines|operator-names)$/,
  /^(-f(macro|file)-prefix-map=|--sysroot=|--gcc-|-stdlib=|-nostdinc)/,
];
/** Macros that steer the standard library or our headers. The others can come after a precompiled header. */
const libraryMacro = /^-[DU](_|NDEBUG|HIP|CUDA_API)/;
/** Under `_GNU_SOURCE`, which C++ compilers define, the C library's first header gives these its own values. */
const featureMacro = /^-D_(XOPEN|POSIX|POSIX_C|ISOC\w+|DEFAULT|LARGEFILE64|ATFILE)_SOURCE(_EXTENDED)?(=|$)/;

/** nvcc leaves host code unoptimised by default, and programs lean on what then happens to work. */
const forgivingFlags = [
  "-fno-strict-aliasing",
  "-fno-strict-return",
  "-fno-finite-loops",
  "-fwrapv",
  "-fno-delete-null-pointer-checks",
  ...zeroedLocals,
  "-Xclang",
  "-no-enable-noundef-analysis",
];

/** What nvcc and g++ accept, and clang by default does not. */
const toleratedByOthers = [
  ...["c++11-narrowing", "register", "reserved-user-defined-literal", "non-pod-varargs", "return-type"],
  ...["missing-template-arg-list-after-template-kw", "enum-constexpr-conversion", "invalid-constexpr"],
  ...["implicit-function-declaration", "implicit-int", "int-conversion", "incompatible-pointer-types"],
].map((name) => `-Wno-${name}`);

/** The arguments of `clang -cc1` that do not depend on the source file, or on the user's headers. */
export async function passCommand(build: Build, language: Language, side: Side): Promise<string[]> {
  const { clang, request, warpSize } = build;
  return [
    ...(await cc1Command(clang, driverCommand(request, language, side))),
    ...(side === "device" ? await hostProcessorArguments(build, language) : []),
    ...(hasKernels(language) ? kernelArguments(build, side) : plainArguments(warpSize)),
    "-DHIPTS_PROGRAM=1",
    ...driverMacros(request, side),
    ...(language === "cuda" ? ["-D__NVCC__=1"] : []),
    ...(request.streamPerThread ? [perThreadMacro(request.driver?.name)] : []),
    ...libraryMacros(request, language),
    "-fdebug-compilation-dir=.",
  ];
}

/**
 * clang defines a command's macros again after a precompiled header. One that the header has redefined would get its
 * old value back, with a warning. So those that the prelude overrides in any case are left out.
 */
function libraryMacros({ macros }: BuildRequest, language: Language): string[] {
  const areOverridden = hasKernels(language) && !macros.includes("-U_GNU_SOURCE");
  return macros.filter((macro) => libraryMacro.test(macro) && !(areOverridden && featureMacro.test(macro)));
}

/**
 * Tells the device's pass which processor the host's is for, so that both define macros such as `__AVX2__`. Libraries
 * choose their types' sizes and alignments by those.
 */
async function hostProcessorArguments({ clang, request }: Build, language: Language): Promise<string[]> {
  if (!request.hostFlags.some((flag) => flag.startsWith("-m"))) return [];
  const host = await cc1Command(clang, driverCommand(request, language, "host"));
  return host.flatMap((word, index) =>
    /^-target-(cpu|feature)$/.test(word) ? [`-aux${word}`, host[index + 1] ?? ""] : [],
  );
}

export function perThreadMacro(driver: DriverSettings["name"] | undefined): string {
  return `-D${driver === "nvcc" ? "CUDA" : "HIP"}_API_PER_THREAD_DEFAULT_STREAM=1`;
}

/** clang's own macros for the target describe `sm_80`, whichever vendor and architecture were asked for. */
function driverMacros({ driver }: BuildRequest, side: Side): string[] {
  if (!driver) return ["-DHIPTS_BOTH_SPELLINGS=1"];
  const forNvcc = side === "device" ? [`-D__CUDA_ARCH__=${driver.capability * 10}`] : [];
  return ["-U__CUDA_ARCH__", ...(driver.name === "nvcc" ? forNvcc : ["-U__NVPTX__", "-U__PTX__"]), ...driver.macros];
}

/** clang warns in any case, as wide-shifts.ts needs it to. */
export function showsWarnings(request: BuildRequest, side: Side): boolean {
  return side === "host" && request.warningFlags.length > 0;
}

/** The arguments that come after any precompiled header. */
export function userArguments(request: BuildRequest, side: Side): string[] {
  return [
    ...request.macros.filter((macro) => !libraryMacro.test(macro)),
    ...request.forcedIncludes.flatMap((path) => ["-include", path]),
    ...(showsWarnings(request, side) ? [...request.warningFlags, "-Wno-unknown-warning-option"] : []),
    ...toleratedByOthers,
    ...(request.driver ? [compilationDirectory(side), ...request.driver.frontEndFlags] : []),
  ];
}

/**
 * What a driver builds is run from other folders, so it records this one. clang would make an absolute path relative if
 * the two begin alike. The "/." prevents that in device code, and tells src/simt to make each path absolute.
 */
function compilationDirectory(side: Side): string {
  return `-fdebug-compilation-dir=${side === "device" ? "/." : ""}${process.cwd()}`;
}

function driverCommand(request: BuildRequest, language: Language, side: Side): string[] {
  const standard = language === "c" ? request.standardOfC : cxxStandard(request);
  const common = [
    ...(hasKernels(language) ? kernelDriverArguments : ["-x", language]),
    ...(standard ? [`-std=${standard}`] : []),
  ];
  if (side === "device") {
    const shared = request.hostFlags.filter((flag) => flagsForBothSides.some((pattern) => pattern.test(flag)));
    return [...common, ...shared, "--cuda-device-only", "-S", "-emit-llvm"];
  }
  return [
    ...common,
    ...(hasKernels(language) ? ["--cuda-host-only"] : []),
    ...["-c", "-fPIC", "-fno-semantic-interposition", "-pthread", "-gdwarf-4", "-gline-tables-only"],
    // A driver has a flag of its own for debugging host code.
    ...(request.debug === "device" && !request.driver ? ["-g"] : []),
    ...[request.optimisation ?? (request.debug === "device" ? "-O0" : "-O1"), ...forgivingFlags],
    ...(request.openMp ? ["-fopenmp"] : []),
    ...request.hostFlags,
  ];
}

function kernelArguments({ request, warpSize }: Build, side: Side): string[] {
  const common = [
    ...languageArguments(warpSize),
    "-fhip-new-launch-api",
    ...debuggerArguments(request.debug === "device"),
    ...(request.linksDeviceCode ? ["-fgpu-rdc", "-D__CUDACC_RDC__=1"] : []),
    ...(request.fastMath ? ["-DHIPTS_FAST_MATH=1"] : []),
  ];
  if (side === "host") return common;
  return [
    ...common,
    ...deviceArguments(request),
    // For any later version, <omp.h> uses pragmas that this pass ignores.
    ...(request.openMp ? ["-D_OPENMP=201511"] : []),
  ];
}

function plainArguments(warpSize: number): string[] {
  return [
    ...ownIncludeDirectories.flatMap((folder) => ["-I", folder]),
    "-DHIPTS_CPU=1",
    `-DHIPTS_WARP_SIZE=${warpSize}`,
    // A file may declare the structs behind handles before it includes the headers, or without them.
    ...["-include", join(includeDirectory, "hipts", "host", "generated", "merged_tags.h")],
  ];
}
