// The child process that runs NVRTC or hiprtc, so that their crashes and their seconds of work stay out of the user's.
import { writeSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../base/errors.js";
import { ffi } from "../../base/ffi.js";
import { entriesMatching } from "../toolchains/search.js";
import { endOfOutput, type RtcFacts, type RtcJob, type RtcReply, type RtcRequest, type RtcResult } from "./protocol.js";

type Library = ReturnType<ReturnType<typeof ffi>["load"]>;
type NativeFunction = (...args: unknown[]) => number;

const [vendor, libraryPath] = process.argv.slice(2) as [string, string];
/** The most that koffi allows. Deeply recursive templates overflow its default. */
const stackBytes = 16 * 2 ** 20;
const outOfMemory = 1;
const functions = new Map<string, NativeFunction>();
let libraries: { readonly compiler: Library; readonly companion: Library | undefined } | undefined;

/** Each compiler opens a companion by its bare name, which succeeds from any folder if that is loaded already. */
function load(): NonNullable<typeof libraries> {
  if (libraries) return libraries;
  ffi().config({ sync_stack_size: stackBytes });
  const compiler = ffi().load(libraryPath);
  const companionName = vendor === "nvrtc" ? /^libnvrtc-builtins\.so\./ : /^libamd_comgr\.so\./;
  const companions = entriesMatching(dirname(libraryPath), companionName).map((path) => ffi().load(path));
  libraries = { compiler, companion: companions[0] };
  return libraries;
}

function bind(name: string, parameters: string): NativeFunction {
  if (!functions.has(name)) functions.set(name, load().compiler.func(`int ${vendor}${name}(${parameters})`));
  return functions.get(name)!;
}

function call(name: string, parameters: string, ...args: unknown[]): void {
  const status = bind(name, parameters)(...args);
  if (status !== 0) throw new Error(`${vendor}${name} failed with status ${status}`);
}

function facts(): RtcFacts {
  const [major, minor] = [[0], [0]];
  call("Version", "_Out_ int*, _Out_ int*", major, minor);
  return { version: [major[0]!, minor[0]!], architectures: vendor === "nvrtc" ? nvidiaTargets() : amdTargets() };
}

function nvidiaTargets(): string[] {
  const count = [0];
  call("GetNumSupportedArchs", "_Out_ int*", count);
  const generations = new Int32Array(count[0]!);
  call("GetSupportedArchs", "void*", generations);
  return [...generations].map((generation) => `sm_${generation}`);
}

function amdTargets(): string[] {
  const { companion } = load();
  if (!companion) throw new Error("libamd_comgr is not beside it");
  const count = [0];
  companion.func("int amd_comgr_get_isa_count(_Out_ size_t*)")(count);
  const nameOf = companion.func("int amd_comgr_get_isa_name(size_t, _Out_ const char**)");
  return Array.from({ length: count[0]! }, (_, index) => {
    const name = [""];
    nameOf(index, name);
    return name[0]!.replace(/^.*--/, "");
  });
}

function compile({ text, fileName, headers = new Map(), options, expressions, output }: RtcJob): RtcResult {
  const handle = [null];
  const inMemory = [headers.size, [...headers.values()], [...headers.keys()]];
  call("CreateProgram", "_Out_ void**, str, str, int, const char**, const char**", handle, text, fileName, ...inMemory);
  const [program] = handle;
  try {
    for (const expression of expressions) call("AddNameExpression", "void*, str", program, expression);
    const status = bind("CompileProgram", "void*, int, const char**")(program, options.length, options);
    if (status === outOfMemory) throw new Error("it ran out of memory");
    const log = Buffer.from(fetch(program, "ProgramLog")).toString().replaceAll("\0", "");
    if (status !== 0) return { log, symbols: [] };
    const ptx = vendor === "nvrtc" ? Buffer.from(fetch(program, "PTX")).toString() : undefined;
    return { log, binary: fetch(program, output), ptx, symbols: expressions.map((name) => symbolOf(program, name)) };
  } finally {
    call("DestroyProgram", "void**", handle);
  }
}

function fetch(program: unknown, what: string): Uint8Array {
  const size = [0];
  call(`Get${what}Size`, "void*, _Out_ size_t*", program, size);
  const bytes = new Uint8Array(size[0]!);
  if (bytes.length > 0) call(`Get${what}`, "void*, void*", program, bytes);
  return bytes;
}

/** Empty if the expression names nothing in the binary. */
function symbolOf(program: unknown, expression: string): string {
  const symbol = [""];
  bind("GetLoweredName", "void*, str, _Out_ const char**")(program, expression, symbol);
  return symbol[0] ?? "";
}

process.on("message", (request: RtcRequest) => {
  let reply: RtcReply;
  try {
    reply = { value: request === "facts" ? facts() : compile(request) };
  } catch (error) {
    reply = { failure: messageOf(error) };
  }
  writeSync(2, endOfOutput);
  process.send!(reply);
});
// Ctrl-C reaches the whole process group. The parent decides what it means, and this process ends when that one does.
process.on("SIGINT", () => {});
