// Reads nvcc's command line. Each of its options is honoured, accepted with no effect, or refused by name.
import { badCommand, invalidValue, unsupported } from "../../base/errors.js";
import type { Language } from "../build/sources.js";
import { listArchitectures } from "./architectures.js";
import { nvccBanner } from "./banners.js";
import { takeHostOption, takeValue } from "./host-options.js";
import { addOption, askForDependencies, emptyInvocation, type Invocation, type Phase, stopAt } from "./invocation.js";
import { splitList, splitWords, withResponseFiles, wordsOfFile } from "./words.js";

interface Reading extends Invocation {
  language?: Language;
  forwardsUnknown: boolean;
  readonly unknown: string[];
}

/** `name` is the option's long name, with its dashes. */
type Apply = (call: Reading, value: string, name: string) => unknown;

/** Each option is written as "long" or "long/short". A final `=` says that it takes a value. */
type Table = readonly (readonly [options: string, apply: Apply])[];

const unquoted = (text: string): string => text.replace(/^"(.*)"$/s, "$1");
const phase =
  (stop: Phase): Apply =>
  (call) =>
    stopAt(call, stop);
const forHost =
  (...words: string[]): Apply =>
  (call) =>
    addOption(call, ...words);
const dependencies =
  (flag: string): Apply =>
  (call) =>
    askForDependencies(call, flag);
const eachPath =
  (flag: string): Apply =>
  (call, list) => {
    for (const path of splitList(list)) addOption(call, flag, unquoted(path));
  };
const eachMacro =
  (flag: string): Apply =>
  (call, list) => {
    for (const macro of splitList(list)) addOption(call, flag, macro);
  };

const honoured: Table = [
  ["cubin/cubin fatbin/fatbin ptx/ptx", askForModule],
  ["preprocess/E", phase("preprocess")],
  ["compile/c", phase("object")],
  ["device-c/dc", (call) => compileSeparately(call, true)],
  ["device-w/dw", (call) => compileSeparately(call, false)],
  ["device-link/dlink", phase("device link")],
  ["lib/lib", phase("archive")],
  ["link/link", phase("link")],
  ["run/run", phase("run")],
  ["run-args/run-args=", (call, list) => call.runArguments.push(...splitList(list).flatMap(splitWords))],
  ["generate-dependencies/M", dependencies("-M")],
  ["generate-nonsystem-dependencies/MM", dependencies("-MM")],
  ["generate-dependencies-with-compile/MD", dependencies("-MD")],
  ["generate-nonsystem-dependencies-with-compile/MMD", dependencies("-MMD")],
  ["generate-dependency-targets/MP", dependencies("-MP")],
  ["dependency-output/MF=", (call, file) => Object.assign(call.dependencies, { file })],
  ["dependency-target-name/MT=", (call, target) => call.dependencies.targets.push(target)],
  ["output-file/o=", (call, output) => Object.assign(call, { output })],
  ["output-directory/odir=", (call, outputDirectory) => Object.assign(call, { outputDirectory })],
  ["pre-include/include=", eachPath("-include")],
  ["include-path/I=", eachPath("-I")],
  ["system-include/isystem=", eachPath("-isystem")],
  ["define-macro/D=", eachMacro("-D")],
  ["undefine-macro/U=", eachMacro("-U")],
  ["library/l=", eachPath("-l")],
  ["library-path/L=", eachPath("-L")],
  ["compiler-bindir/ccbin=", (call, path) => Object.assign(call, { hostCompiler: unquoted(path) })],
  ["archiver-binary/arbin=", (call, archiver) => Object.assign(call, { archiver })],
  ["compiler-options/Xcompiler=", passToHost],
  ["linker-options/Xlinker=", passToLinker],
  ["archive-options/Xarchive=", (call, list) => call.archiverWords.push(...splitList(list).flatMap(splitWords))],
  ["cudart/cudart=", setRuntime],
  ["no-device-link/nodlink", (call) => Object.assign(call, { linksDeviceCode: false })],
  ["relocatable-link/r", forHost("-r")],
  ["shared/shared", forHost("-shared")],
  ["debug/g", forHost("-g")],
  ["profile/pg", forHost("-pg")],
  ["no-exceptions/noeh", forHost("-fno-exceptions")],
  ["disable-warnings/w", forHost("-w")],
  ["Wreorder/Wreorder", forHost("-Wreorder")],
  ["Wno-deprecated-declarations/Wno-deprecated-declarations", forHost("-Wno-deprecated-declarations")],
  ["optimize/O=", (call, level) => addOption(call, `-O${oneOf("-O", level, "0", "1", "2", "3")}`)],
  ["ftemplate-depth/ftemplate-depth= ftemplate-backtrace-limit/ftemplate-backtrace-limit=", passLimit],
  ["std/std=", (call, name) => addOption(call, `-std=${oneOf("-std", name, ...standards)}`)],
  ["x/x=", setLanguage],
  ["machine/m=", (_, bits) => oneOf("-m", bits, "64")],
  ["gpu-architecture/arch= gpu-code/code= generate-code/gencode=", addArchitectures],
  ["use_fast_math/use_fast_math", (call, _, name) => call.deviceWords.push(name)],
  ["ftz/ftz= prec-div/prec-div= prec-sqrt/prec-sqrt= fmad/fmad=", passSwitch],
  ["relocatable-device-code/rdc=", passSwitch],
  ["default-stream/default-stream=", setDefaultStream],
  ["device-debug/G", (call) => [call.macros.push("-D__CUDACC_DEBUG__=1"), call.deviceWords.push("-G")]],
  ["extensible-whole-program/ewp", (call) => call.macros.push("-D__CUDACC_EWP__=1")],
  [
    "extended-lambda/extended-lambda expt-extended-lambda/expt-extended-lambda",
    (call) => call.macros.push("-D__CUDACC_EXTENDED_LAMBDA__=1"),
  ],
  ["expt-relaxed-constexpr/expt-relaxed-constexpr", (call) => call.macros.push("-D__CUDACC_RELAXED_CONSTEXPR__=1")],
  [
    "forward-unknown-to-host-compiler/forward-unknown-to-host-compiler " +
      "forward-unknown-to-host-linker/forward-unknown-to-host-linker forward-unknown-opts/forward-unknown-opts",
    (call) => Object.assign(call, { forwardsUnknown: true }),
  ],
  ["verbose/v", (call) => Object.assign(call, { isVerbose: true })],
  ["dryrun/dryrun", (call) => Object.assign(call, { isVerbose: true, isDryRun: true })],
  ["version/V", (call) => Object.assign(call, { answer: nvccBanner })],
  ["help/h", (call) => Object.assign(call, { answer: help() })],
  ["list-gpu-arch/arch-ls", (call) => Object.assign(call, { answer: listArchitectures("compute") })],
  ["list-gpu-code/code-ls", (call) => Object.assign(call, { answer: listArchitectures("sm") })],
];

/** These tune NVIDIA's own tools or their messages, or allow what is always allowed here. */
const withoutEffect = [
  "ptxas-options/Xptxas= nvlink-options/Xnvlink= Xcudafe/Xcudafe= Xfatbin/Xfatbin= Xcicc/Xcicc= Xnvasm/Xnvasm=",
  "generate-line-info/lineinfo optimization-info/opt-info= Ofast-compile/Ofc= dopt/dopt= dlink-time-opt/dlto lto/lto",
  "gen-opt-lto/gen-opt-lto maxrregcount/maxrregcount= extra-device-vectorization/extra-device-vectorization entries/e=",
  "keep-device-functions/keep-device-functions source-in-ptx/src-in-ptx restrict/restrict resource-usage/res-usage",
  "no-compress/no-compress compress-mode/compress-mode= jump-table-density/jtd= relocatable-ptx/reloc-ptx m64/m64",
  "device-stack-protector/device-stack-protector= frandom-seed/frandom-seed= no-align-double cudadevrt/cudadevrt=",
  "threads/t= split-compile/split-compile= split-compile-extended/split-compile-extended= jobserver/jobserver",
  "keep/keep keep-dir/keep-dir= save-temps/save-temps objdir-as-tempdir/objtemp time/time= dont-use-profile/noprof",
  "fdevice-time-trace/fdevice-time-trace= fdevice-syntax-only/fdevice-syntax-only libdevice-directory/ldir=",
  "allow-unsupported-compiler/allow-unsupported-compiler target-directory/target-dir= use-local-env/use-local-env",
  "force-cl-env-setup/force-cl-env-setup input-drive-prefix/idp= dependency-drive-prefix/ddp= drive-prefix/dp=",
  "no-host-device-initializer-list/nohdinitlist no-host-device-move-forward/nohdmoveforward",
  "static-global-template-stub/static-global-template-stub=",
  "device-entity-has-hidden-visibility/device-entity-has-hidden-visibility=",
  "Werror/Werror= Wdefault-stream-launch/Wdefault-stream-launch Wmissing-launch-bounds/Wmissing-launch-bounds",
  "Wext-lambda-captures-this/Wext-lambda-captures-this Wno-deprecated-gpu-targets/Wno-deprecated-gpu-targets",
  "display-error-number/err-no no-display-error-number/no-err-no brief-diagnostics/brief-diag=",
  "diag-error/diag-error= diag-suppress/diag-suppress= diag-warn/diag-warn=",
].join(" ");

const refused: readonly (readonly [options: string, reason: string])[] = [
  ["cuda/cuda", "host code is compiled directly, and never turned into C++ source"],
  ["optix-ir/optix-ir ltoir/ltoir compile-as-tools-patch/astoolspatch", "only NVIDIA's tools read that output"],
  ["host-linker-script/hls= augment-host-linker-script/aug-hls", "objects need no linker script"],
  ["clean-targets/clean", "no intermediate files are kept"],
  ["qpp-config/qpp-config=", "it is for QNX"],
  ["sanitize/sanitize=", "kernels are checked with no rebuild, under `hipts exec --check`"],
];

const standards = ["c++03", "c++11", "c++14", "c++17", "c++20"];
/** Only these may be joined to their value. */
const joinedOption = /^(-[IDULl])(.+)$|^(-O)(\d)$|^(-[tm])(\d+)$/s;

interface NvccOption {
  readonly name: string;
  readonly hasValue: boolean;
  readonly apply: Apply;
}

function entriesOf(options: string): { long: string; short: string | undefined; hasValue: boolean }[] {
  return options.split(" ").map((option) => {
    const [long = "", short] = option.replace("=", "").split("/");
    return { long: `--${long}`, short: short && `-${short}`, hasValue: option.endsWith("=") };
  });
}

/** By each spelling. */
function optionsByName(): Map<string, NvccOption> {
  const refusals = refused.map(([options, reason]): Table[number] => [options, (_, __, name) => refuse(name, reason)]);
  const table: Table = [...honoured, [withoutEffect, () => {}], ...refusals];
  return new Map(
    table.flatMap(([options, apply]) =>
      entriesOf(options).flatMap(({ long, short = long, hasValue }) =>
        [long, short].map((spelling) => [spelling, { name: long, hasValue, apply }] as const),
      ),
    ),
  );
}

export function readNvccOptions(words: readonly string[]): Invocation {
  const { NVCC_PREPEND_FLAGS: before = "", NVCC_APPEND_FLAGS: after = "", NVCC_CCBIN: hostCompiler } = process.env;
  const call: Reading = { ...emptyInvocation("nvcc"), forwardsUnknown: false, unknown: [] };
  if (hostCompiler) call.hostCompiler = hostCompiler;
  const options = optionsByName();
  const rest = withOptionFiles([...splitWords(before), ...words, ...splitWords(after)]);
  while (rest.length > 0) readOne(call, options, rest);
  if (call.unknown.length > 0 && !call.forwardsUnknown) {
    throw badCommand(`Unknown option '${call.unknown[0]}'. An option for the host's compiler goes after -Xcompiler`);
  }
  // nvcc's `-x` holds for every source file, wherever it stands.
  const args = call.args.map((each) =>
    each.kind === "file" ? { ...each, language: languageOf(each.path, call.language) } : each,
  );
  return { ...call, args };
}

function withOptionFiles(words: readonly string[], depth = 0): string[] {
  const [expanded, rest]: [string[], string[]] = [[], withResponseFiles(words)];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const match = /^(?:--options-file|-optf)(?:=(.*))?$/s.exec(word);
    if (!match) expanded.push(word);
    for (const path of match ? splitList(match[1] ?? takeValue(word, rest)) : []) {
      expanded.push(...withOptionFiles(wordsOfFile(unquoted(path), depth), depth + 1));
    }
  }
  return expanded;
}

function readOne(call: Reading, options: ReadonlyMap<string, NvccOption>, rest: string[]): void {
  const word = rest[0] ?? "";
  const [named = "", afterEquals] = word.split(/=(.*)/s);
  const [letter = "", joined] = joinedOption.exec(word)?.filter(Boolean).slice(1) ?? [];
  const [option, value] = options.has(named) ? [options.get(named), afterEquals] : [options.get(letter), joined];
  if (option) {
    rest.shift();
    option.apply(call, option.hasValue ? (value ?? takeValue(word, rest)) : "", option.name);
  } else if (word.startsWith("-") && word !== "-") {
    call.unknown.push(word);
    addOption(call, ...takeHostOption(rest));
  } else call.args.push({ kind: "file", path: unquoted(takeValue(word, rest)), language: undefined });
}

function languageOf(path: string, chosen: Language | undefined): Language | undefined {
  if (/\.(o|obj|a|lib|so(\.\d+)*)$/.test(path)) return undefined;
  // A name may be all extension. Build files ask the host compiler for its version with `nvcc .c -Xcompiler --version`.
  const extension = /\.[^./]*$/.exec(path)?.[0] ?? "";
  if (chosen || extension === ".cu") return chosen ?? "cuda";
  if (extension === ".c") return "c";
  return [".cpp", ".cc", ".cxx", ".C", ".c++"].includes(extension) ? "c++" : undefined;
}

function setLanguage(call: Reading, name: string): void {
  const language = oneOf("-x", name, "c", "c++", "cu");
  call.language = language === "cu" ? "cuda" : language;
}

function askForModule(call: Reading, _: string, name: string): void {
  stopAt(call, "module");
  call.moduleExtension = name.replace("--", ".");
}

function compileSeparately(call: Reading, isRelocatable: boolean): void {
  stopAt(call, "object");
  call.deviceWords.push(`-rdc=${isRelocatable}`);
}

/** nvcc hands each item of the list to a shell, so an item may be several words. */
function passToHost(call: Reading, list: string): void {
  const rest = splitList(unquotedWhole(list)).flatMap(splitWords);
  while (rest.length > 0) addOption(call, ...takeHostOption(rest));
}

/** Build files often put a whole list in quotes that no shell removes. */
function unquotedWhole(list: string): string {
  return /^"-[^"]*[ ,]-[^"]*"$/.test(list) ? unquoted(list) : list;
}

function passToLinker(call: Reading, list: string): void {
  for (const word of splitList(list).flatMap(splitWords)) addOption(call, "-Xlinker", word);
}

function passLimit(call: Reading, limit: string, name: string): void {
  addOption(call, `${name.slice(1)}=${limit}`);
}

function passSwitch(call: Reading, value: string, name: string): void {
  call.deviceWords.push(`${name}=${oneOf(name, value, "true", "false")}`);
}

function setDefaultStream(call: Reading, value: string, name: string): void {
  call.deviceWords.push(`${name}=${oneOf(name, value, "legacy", "null", "per-thread")}`);
}

function setRuntime(call: Reading, kind: string): void {
  call.linksRuntime = oneOf("-cudart", kind, "none", "shared", "static") !== "none";
}

/** `__CUDA_ARCH__` follows the virtual architecture, so the real ones that are named with it do not matter. */
function addArchitectures(call: Reading, text: string, name: string): void {
  if (name === "--gpu-code") return;
  const architecture = name === "--generate-code" ? /\barch="?([\w-]+)/.exec(text)?.[1] : unquoted(text);
  if (architecture === undefined) throw invalidValue("-gencode", "like arch=compute_80,code=sm_80", text);
  call.architectures.push(architecture);
}

function oneOf<const Value extends string>(name: string, value: string, ...allowed: Value[]): Value {
  const found = allowed.find((each) => each === value);
  if (found === undefined) throw invalidValue(name, `one of ${allowed.join(", ")}`, value);
  return found;
}

function refuse(name: string, reason: string): never {
  throw unsupported(`${name} is not supported: ${reason}`);
}

function help(): string {
  const list = (options: string, note = ""): string[] =>
    entriesOf(options).map(
      ({ long, short, hasValue }) => `${long}${hasValue ? " <value>" : ""}${short ? ` (${short})` : ""}${note}`,
    );
  return [
    "Usage: nvcc [options] <files>\n\nThis is hipts's nvcc, which builds for the CPU device.",
    "\nThese options mean what they do to NVIDIA's:",
    ...list(`${honoured.map(([options]) => options).join(" ")} options-file/optf=`),
    "\nThese are accepted, and have no effect:",
    ...list(withoutEffect),
    "\nThese are refused:",
    ...refused.flatMap(([options, reason]) => list(options, `: ${reason}`)),
  ].join("\n");
}
