// Reads the files and flags of a command line written for nvcc, hipcc or g++.
import { delimiter, extname } from "node:path";
import { badCommand, invalidValue, unsupported } from "../../base/errors.js";

/** What to build, in no one compiler's words. Paths are as the user gave them. */
export interface BuildRequest {
  sources: string[];
  /** From `-x`: every C++ file is in this kernel language. */
  language?: "cuda" | "hip";
  /** From `-x c++` and `-x c`, each of which holds for the files up to the next `-x`. */
  plainLanguage?: "c++" | "c";
  plainSources?: Record<string, "c++" | "c">;
  includeDirs: string[];
  /** `-DNAME=VALUE` and `-UNAME`, in order. */
  macros: string[];
  forcedIncludes: string[];
  /** Such as "c++20" and "gnu11". */
  standard?: string;
  standardOfC?: string;
  /** Of host code, such as "-O3". */
  optimisation?: string;
  hostFlags: string[];
  warningFlags: string[];
  fastMath: boolean;
  /** From nvcc's `-ftz`, `-prec-div` and `-prec-sqrt`, each of which overrides what `fastMath` implies. */
  flushesSubnormals?: boolean;
  dividesExactly?: boolean;
  takesRootsExactly?: boolean;
  /** Whether `a * b + c` may be rounded once. */
  contracts: boolean;
  linksDeviceCode: boolean;
  openMp: boolean;
  streamPerThread: boolean;
  /** Such as "sm_90" and "gfx942". */
  architectures: string[];
  debug: "none" | "lines" | "device";
  libraries: string[];
  libraryDirs: string[];
  /** Objects, archives and shared libraries. */
  linkedFiles: string[];
  linkerFlags: string[];
  /** Set when only a module is wanted, for a program to load. */
  moduleFormat?: "ptx" | "cubin" | "fatbin";
  output?: string;
  /** Set when the request comes from our `nvcc` or `hipcc`, and not from `hipts run`. */
  driver?: DriverSettings;
}

/** What a file is compiled with under one of our drivers, each of which imitates one vendor's compiler. */
export interface DriverSettings {
  readonly name: "nvcc" | "hipcc";
  /** The compute capability that device code is compiled for, such as 80. */
  readonly capability: number;
  /** `-D` and `-U` for the macros by which a program recognises the compiler and its options. */
  readonly macros: readonly string[];
  /** For `clang -cc1`, on both sides. */
  readonly frontEndFlags: readonly string[];
}

type Apply = (request: BuildRequest, value: string) => unknown;

const sourceExtensions = [".cu", ".hip", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"];
const linkedFile = /\.(o|a|so(\.\d+)*)$/;
const ignore: Apply = () => {};

/** Flags whose value is the next word, or follows `=`. A single letter may also be joined to its value. */
const flagsWithValue: readonly (readonly [names: string, apply: Apply])[] = [
  ["-I --include-path -isystem --system-include -iquote", (request, path) => request.includeDirs.push(path)],
  ["-D --define-macro", (request, macro) => request.macros.push(`-D${macro}`)],
  ["-U --undefine-macro", (request, macro) => request.macros.push(`-U${macro}`)],
  ["-include --pre-include", (request, path) => request.forcedIncludes.push(path)],
  ["-L --library-path", (request, path) => request.libraryDirs.push(path)],
  ["-l --library", (request, names) => request.libraries.push(...names.split(","))],
  ["-x --x", setLanguage],
  ["-std --std", setStandard],
  ["--optimize", (request, level) => read(request, [`-O${level}`])],
  ["-Xcompiler --compiler-options", (request, flags) => read(request, splitList(flags))],
  ["-Xlinker --linker-options", (request, flags) => request.linkerFlags.push(...splitList(flags))],
  ["-arch --gpu-architecture --offload-arch --amdgpu-target --cuda-gpu-arch", addArchitectures],
  ["-gencode --generate-code -code --gpu-code", addArchitectures],
  ["-rdc --relocatable-device-code", (request, value) => Object.assign(request, { linksDeviceCode: value === "true" })],
  ["-fmad --fmad", setSwitch("-fmad", "contracts")],
  ["-ftz --ftz", setSwitch("-ftz", "flushesSubnormals")],
  ["-prec-div --prec-div", setSwitch("-prec-div", "dividesExactly")],
  ["-prec-sqrt --prec-sqrt", setSwitch("-prec-sqrt", "takesRootsExactly")],
  [
    "-default-stream --default-stream -fgpu-default-stream",
    (request, value) => Object.assign(request, { streamPerThread: value === "per-thread" }),
  ],
  ["-o --output-file", (request, output) => Object.assign(request, { output })],
  ["-ccbin --compiler-bindir -cudart --cudart -cudadevrt --cudadevrt -t --threads --machine", ignore],
  ["-Xptxas --ptxas-options -Xcudafe -Xnvlink --nvlink-options -Xfatbin -Xarch_device -mllvm -MF -MT", ignore],
  ["-maxrregcount --maxrregcount --Werror", ignore],
  ["-diag-suppress --diag-suppress --rocm-path --hip-path --cuda-path --gpu-max-threads-per-block", ignore],
];

/** The first pattern that matches the whole word applies. */
const plainFlags: readonly (readonly [pattern: RegExp, apply: Apply])[] = [
  [/-O([0-3sgz]|fast)?/, (request, flag) => Object.assign(request, { optimisation: flag.replace("fast", "3") })],
  [/--?use_fast_math|--use-fast-math/, (request) => Object.assign(request, { fastMath: true })],
  [
    /-f(no-)?(gpu|cuda)-flush-denormals-to-zero/,
    (request, flag) => Object.assign(request, { flushesSubnormals: !flag.startsWith("-fno-") }),
  ],
  [/-fgpu-rdc|-dc|--device-c/, (request) => Object.assign(request, { linksDeviceCode: true })],
  [/-fopenmp(=\w+)?|-q?openmp|-mp/, (request) => Object.assign(request, { openMp: true })],
  [/-ffp-contract=off/, forbidContraction],
  [/-G|--device-debug/, (request) => Object.assign(request, { debug: "device" })],
  [/-g(gdb)?[0-3]?|--debug|-lineinfo|--generate-line-info/, askForLines],
  [/-Wl,.+/, (request, flag) => request.linkerFlags.push(...flag.split(",").slice(1))],
  [/-c|--compile|-S|-E|-M|-shared|--shared|--?(lib|dlink)/, refuseOutput],
  [/--?(ptx|cubin|fatbin|genco)/, setModuleFormat],
  [/-m32|-stdlib=libc\+\+/, refuseHostFlag],
  [/--?(expt-)?extended-lambda|--?expt-relaxed-constexpr|--?forward-unknown-to-host-(compiler|linker)/, ignore],
  [/-w|--disable-warnings|-v|--verbose|--?run|--?keep|--?res(ource)?-usage|--?src-in-ptx|--?restrict/, ignore],
  [
    /--?allow-unsupported-compiler|--?extra-device-vectorization|--hip-link|-dlto|--?Wno-deprecated-gpu-targets/,
    ignore,
  ],
  [
    /-m64|-pthread|-pipe|-rdynamic|-static(-lib.*)?|-(no-)?pie|-MM?D|-MP|-pedantic|-stdlib=libstdc\+\+|-Werror.*/,
    ignore,
  ],
  [/-f(no-)?(PIC|pic|PIE|pie|lto.*|permissive|visibility.*|gpu-.*|hip-.*|cuda-.*|diagnostics-.*)/, ignore],
  [/-m(no-)?(unsafe-fp-atomics|cumode|wavefrontsize64)|cross-execution-space-call|all-warnings/, ignore],
  [/-W.*/, (request, flag) => request.warningFlags.push(flag)],
  [/-[fm].+/, (request, flag) => request.hostFlags.push(flag)],
];

/** The request that the words make, which need not name a file. */
export function requestOf(words: readonly string[]): BuildRequest {
  const request: BuildRequest = {
    ...{ sources: [], includeDirs: [], macros: [], forcedIncludes: [], hostFlags: [], warningFlags: [] },
    ...{ fastMath: false, contracts: true, linksDeviceCode: false, openMp: false, streamPerThread: false },
    ...{ architectures: [], debug: "none", libraries: [], libraryDirs: [], linkedFiles: [], linkerFlags: [] },
  };
  read(request, words);
  return request;
}

/** For the command line of `hipts run`. */
export function parseBuildFlags(words: readonly string[]): BuildRequest {
  const request = requestOf(words);
  const hasC = request.sources.some((path) => extname(path) === ".c" || request.plainSources?.[path] === "c");
  request.includeDirs.push(...foldersIn("CPATH", "CPLUS_INCLUDE_PATH", ...(hasC ? ["C_INCLUDE_PATH"] : [])));
  if (request.sources.length === 0) throw badCommand("Name at least one source file, as in `hipts run main.cu`");
  request.sources = [...new Set(request.sources)];
  if (request.moduleFormat && (request.sources.length > 1 || request.output === undefined)) {
    throw badCommand("A module is built from one source file, and needs `-o FILE`");
  }
  // A program is kept in the cache.
  if (!request.moduleFormat) delete request.output;
  return request;
}

/** The folders that variables such as CPATH list. As for gcc, an empty entry means the current folder. */
export function foldersIn(...variables: string[]): string[] {
  const lists = variables.flatMap((name) => process.env[name] || []);
  return lists.flatMap((list) => list.split(delimiter)).map((folder) => folder || ".");
}

/** The linker must be given these too. */
export function sanitizerFlags({ hostFlags }: BuildRequest): string[] {
  return hostFlags.filter((flag) => /^-f(no-)?sanitize/.test(flag));
}

/** Our headers need C++17, which takes nearly all older code. */
export function cxxStandard({ standard = "c++17" }: BuildRequest): string {
  return standard.replace(/\+\+(98|03|0x|11|1y|14)$/, "++17");
}

function read(request: BuildRequest, words: readonly string[]): void {
  const rest = [...words];
  while (rest.length > 0) {
    const word = rest.shift()!;
    const [name, joined] = word.split(/=(.*)/s);
    const named = flagNamed(name!);
    const plain = plainFlags.find(([pattern]) => new RegExp(`^(${pattern.source})$`).test(word))?.[1];
    const lettered = flagNamed(word.slice(0, 2));
    if (named) named(request, joined ?? rest.shift() ?? missingValue(word));
    else if (plain) plain(request, word);
    else if (lettered && /^-[IDULlx]/.test(word)) lettered(request, word.slice(2));
    else if (word.startsWith("-")) throw badCommand(`The flag ${word} is not known. ${ownArgumentsHint}`);
    else addFile(request, word);
  }
}

const ownArgumentsHint = "The program's own arguments go after `--`";

function flagNamed(name: string): Apply | undefined {
  return flagsWithValue.find(([names]) => names.split(" ").includes(name))?.[1];
}

function addFile(request: BuildRequest, path: string): void {
  if (linkedFile.test(path)) request.linkedFiles.push(path);
  else addSource(request, path);
}

function addSource(request: BuildRequest, path: string): void {
  const { language, plainLanguage } = request;
  if (!language && !plainLanguage && !sourceExtensions.includes(extname(path)))
    throw badCommand(`${path} does not end in ${sourceExtensions.join(", ")}, .o, .a or .so. ${ownArgumentsHint}`);
  request.sources.push(path);
  if (plainLanguage) request.plainSources = { ...request.plainSources, [path]: plainLanguage };
}

function setLanguage(request: BuildRequest, name: string): void {
  delete request.plainLanguage;
  if (name === "cu" || name === "cuda") request.language = "cuda";
  else if (name === "hip") request.language = "hip";
  else if (name === "c++" || name === "c") request.plainLanguage = name;
  else throw invalidValue("-x", "cu, hip, c++ or c", name);
}

function setStandard(request: BuildRequest, name: string): void {
  if (!/^(c|gnu)(\+\+)?\d\w$/.test(name)) throw invalidValue("-std", "a standard such as c++17", name);
  request[name.includes("++") ? "standard" : "standardOfC"] = name;
}

function setSwitch(flag: string, field: keyof BuildRequest): Apply {
  return (request, value) => {
    if (!/^(true|false)$/.test(value)) throw invalidValue(flag, "true or false", value);
    Object.assign(request, { [field]: value === "true" });
  };
}

/** Unlike `-fmad=false`, this is for host code too. */
function forbidContraction(request: BuildRequest, flag: string): void {
  request.contracts = false;
  request.hostFlags.push(flag);
}

function askForLines(request: BuildRequest): void {
  if (request.debug === "none") request.debug = "lines";
}

function setModuleFormat(request: BuildRequest, flag: string): void {
  request.moduleFormat = (["ptx", "cubin"] as const).find((format) => flag.endsWith(format)) ?? "fatbin";
}

function addArchitectures(request: BuildRequest, text: string): void {
  const names = text.match(/\b((sm|compute)_\d+[af]?|gfx\w+)/g) ?? [];
  request.architectures.push(...names.map((name) => name.replace("compute", "sm")));
}

/** nvcc takes a list for another tool with commas or spaces between the words, and build files often quote it. */
function splitList(text: string): string[] {
  return text
    .replace(/^"(.*)"$/s, "$1")
    .split(/\s+/)
    .flatMap((word) => (word.startsWith("-Wl,") ? [word] : word.split(",")))
    .filter(Boolean);
}

function refuseOutput(_: BuildRequest, flag: string): never {
  throw unsupported(`${flag} asks for a file, but \`hipts run\` builds a whole program and runs it`);
}

function refuseHostFlag(_: BuildRequest, flag: string): never {
  throw unsupported(`${flag} is not supported by \`hipts run\``);
}

function missingValue(flag: string): never {
  throw badCommand(`The flag ${flag} needs a value`);
}
