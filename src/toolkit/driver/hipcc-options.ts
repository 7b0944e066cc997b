// Reads the command line of hipcc, and of the clang++ that comes with it. What is not about HIP is left to clang.
import { extname } from "node:path";
import { unsupported } from "../../base/errors.js";
import type { Language } from "../build/sources.js";
import { quoteForMake } from "./dependencies.js";
import { takeHostOption, takeValue } from "./host-options.js";
import { addOption, askForDependencies, emptyInvocation, type Invocation, stopAt } from "./invocation.js";
import { splitWords, withResponseFiles } from "./words.js";

interface Reading extends Invocation {
  /** From `-x`, for the files that follow it. */
  language?: Language | undefined;
}

/** `value` is what the pattern's group matched, or the next word if that is empty. With no group it is the option. */
type Apply = (call: Reading, value: string) => unknown;

const ignore: Apply = () => {};

/** The first pattern that matches the whole word applies. */
const options: readonly (readonly [pattern: RegExp, apply: Apply])[] = [
  [/-c/, (call) => stopAt(call, "object")],
  [/-E/, (call) => stopAt(call, "preprocess")],
  [/--emit-static-lib/, (call) => stopAt(call, "archive")],
  [/--genco|--(?:cuda|offload)-device-only/, askForModule],
  [/-MM?D?|-MP/, askForDependencies],
  [/-MF(.*)/, (call, file) => Object.assign(call.dependencies, { file })],
  [/-MT(.*)/, (call, target) => call.dependencies.targets.push(target)],
  [/-MQ(.*)/, (call, target) => call.dependencies.targets.push(quoteForMake(target))],
  [/-o(.*)/, (call, output) => Object.assign(call, { output })],
  [/-x(.*)/, setLanguage],
  [/-v|--verbose/, (call) => Object.assign(call, { isVerbose: true })],
  [/-###/, (call) => Object.assign(call, { isVerbose: true, isDryRun: true })],
  [
    /--(?:offload-arch|amdgpu-target|cuda-gpu-arch)=?(.*)/,
    (call, list) => call.architectures.push(...list.split(/[,;]/)),
  ],
  [/-m(?:no-)?wavefrontsize64/, (call, flag) => Object.assign(call, { wantsWideWarps: !flag.includes("no-") })],
  [/-f(?:no-)?gpu-rdc/, (call, flag) => call.deviceWords.push(`-rdc=${!flag.includes("no-")}`)],
  [
    /-f(?:no-)?(?:gpu|cuda)-flush-denormals-to-zero|-fgpu-default-stream=.+/,
    (call, flag) => call.deviceWords.push(flag),
  ],
  [/-no-hip-rt/, (call) => Object.assign(call, { linksRuntime: false })],
  [/-Xarch_host()/, (call, word) => addOption(call, ...takeHostOption([word]))],
  [/-Xarch_(?:device|gfx\w+)()/, refuseOneSidedMacro],
  [/-S|-emit-llvm|--hipstdpar.*|-fopenmp-targets=.*/, refuse],
  // CMake tests the compiler with this. An object with device code as well does no harm.
  [/--(?:cuda|offload)-host-only/, ignore],
  // The rest tune AMD's own tools, say where they are, or allow what is always allowed here.
  [/-(?:mllvm|Xoffload-linker\S*|Xcuda-\w+)()|--(?:rocm|hip|cuda)-path=?(.*)/, ignore],
  [/--?(?:hip-link|hip-version=.*|(?:hip|rocm)-device-lib.*|nogpu(?:lib|inc)|parallel-jobs=.*|save-temps.*)/, ignore],
  [/--(?:no-)?(?:offload|gpu)-.*|--driver-mode=g\+\+|-f(?:no-)?(?:gpu|hip|cuda|offload)-.*|-Rpass.*/, ignore],
  [/-m(?:no-)?(?:unsafe-fp-atomics|cumode|xnack|sram-?ecc|tgsplit|amdgpu-.*|code-object-v.*|printf-kind=.*)/, ignore],
];

const cxxExtensions = [".cpp", ".cc", ".cxx", ".C", ".c++"];

/** hipcc takes every C++ file for HIP. Its clang++ does so only after `-x hip`. */
export function readHipccOptions(words: readonly string[], tool: "hipcc" | "clang++"): Invocation {
  const call: Reading = emptyInvocation("hipcc");
  read(call, tool, words);
  if (tool === "hipcc") {
    const { HIPCC_COMPILE_FLAGS_APPEND: forCompiling = "", HIPCC_LINK_FLAGS_APPEND: forLinking = "" } = process.env;
    read(call, tool, splitWords(call.phase === "link" ? `${forCompiling} ${forLinking}` : forCompiling));
  }
  return call;
}

function read(call: Reading, tool: string, words: readonly string[]): void {
  const patterns = options.map(([pattern, apply]) => [new RegExp(`^(?:${pattern.source})$`, "s"), apply] as const);
  const rest = withResponseFiles(words);
  for (let word = rest[0]; word !== undefined; word = rest[0]) {
    const [pattern, apply] = patterns.find(([pattern]) => pattern.test(rest[0] ?? "")) ?? [];
    if (pattern && apply) {
      rest.shift();
      const group = pattern.exec(word)?.findLast((part) => part !== undefined);
      apply(call, group || takeValue(word, rest));
    } else if (word.startsWith("-") && word !== "-") addOption(call, ...takeHostOption(rest));
    else call.args.push({ kind: "file", path: takeValue(word, rest), language: languageOf(word, call, tool) });
  }
}

/** A file with no language is left to clang: an object, a library or assembly. */
function languageOf(path: string, { language }: Reading, tool: string): Language | undefined {
  if (/\.(o|a|so(\.\d+)*)$/.test(path)) return undefined;
  const extension = extname(path);
  if (language || extension === ".c") return language ?? "c";
  if (extension === ".hip" || extension === ".cu") return "hip";
  if (cxxExtensions.includes(extension)) return tool === "hipcc" ? "hip" : "c++";
  return undefined;
}

function setLanguage(call: Reading, name: string): void {
  if (name === "hip" || name === "c++" || name === "c") call.language = name;
  else if (name === "none" || name.startsWith("assembler")) call.language = undefined;
  else refuse(call, `-x ${name}`);
}

function askForModule(call: Reading): void {
  stopAt(call, "module");
  Object.assign(call, { moduleExtension: ".hsaco", preprocessedSide: "device" });
}

function refuseOneSidedMacro(call: Reading, word: string): void {
  if (/^-([DUI]|include)/.test(word)) refuse(call, `-Xarch_device ${word}`);
}

function refuse(_: Reading, option: string): never {
  throw unsupported(`${option} is not supported`);
}
