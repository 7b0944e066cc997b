// The linker of device code, and the options that it shares with the loader. It takes one module, which is whole.

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { cannotRead, unsupported } from "../../base/errors.js";
import { lend, readBytes } from "../bridge/c-memory.js";
import {
  nonNull,
  optional,
  optionalText,
  out,
  pointer,
  size,
  text,
  uchar,
  uint,
  type ValuesOf,
} from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { Handled, handleOf } from "./state/handles.js";
import { HostThread } from "./state/thread.js";
import { enumerated } from "./types.js";

const option = enumerated("{JitOption,Jit,rtcJit}", [
  ...["WallTime", "InfoLogBuffer", "InfoLogBufferSizeBytes", "ErrorLogBuffer", "ErrorLogBufferSizeBytes", "LogVerbose"],
  ...["MaxRegisters", "ThreadsPerBlock", "MaxThreadsPerBlock", "MinCtaPerSm", "OverrideDirectiveValues", "CacheMode"],
  ...["Target", "TargetFromContext", "TargetFromCuContext", "TargetFromHipContext", "FallbackStrategy"],
  ...["OptimizationLevel", "GenerateDebugInfo", "GenerateLineInfo", "FastCompile", "SplitCompile"],
  ...["PositionIndependentCode", "Sm3xOpt", "NewSm3xOpt"],
]);
/** A module for the CPU device may be called any of these. */
const inputType = enumerated("{JitInput,rtcJitInput}", [
  "Cubin",
  "Ptx",
  "FatBinary",
  "Object",
  "Library",
  "Nvvm",
  "LlvmBitcode",
]);

export const optionList = { count: uint, options: optional(option), values: optional(pointer) };

/** The options tune a GPU's assembler, or ask for its time and its logs, which here are zero and empty. */
export function clearLogs({ count, options, values }: ValuesOf<typeof optionList>): void {
  check(count === 0 || (options && values), "The options are missing");
  for (const [index, name] of options?.list(count).entries() ?? []) {
    if (name.endsWith("LogBuffer") && values!.get(index) !== 0) uchar.write(values!.get(index), 0);
    if (name === "WallTime" || name.endsWith("LogBufferSizeBytes")) values!.set(0, index);
  }
}

export async function readImage(path: string): Promise<Uint8Array> {
  check(path !== "", "The path is empty");
  try {
    return await readFile(resolve(HostThread.current.program.host.process.currentFolder(), path));
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}

class Link extends Handled {
  /** With a terminator. */
  image: Uint8Array | undefined = undefined;

  add(bytes: Uint8Array): void {
    if (this.image !== undefined) throw unsupported("Modules cannot be linked at run time; build them as one");
    this.image = new Uint8Array(bytes.length + 1);
    this.image.set(bytes);
  }
}

const link = handleOf(Link, "hipErrorInvalidHandle");

const steps = {
  LinkCreate: api({ ...optionList, result: out(link) }, (call) => {
    clearLogs(call);
    call.result.set(new Link());
  }),
  LinkAddData: api(
    { link, type: inputType, data: nonNull(pointer), bytes: size, name: optionalText, ...optionList },
    (call) => call.link.add(readBytes(call.data, call.bytes)),
  ),
  LinkAddFile: api({ link, type: inputType, path: text, ...optionList }, async ({ link, path }) =>
    link.add(await readImage(path)),
  ),
  LinkComplete: api({ link, image: out(pointer), bytes: optional(size) }, ({ link, image, bytes }) => {
    check(link.image, "Nothing has been added");
    image.set(lend(link, link.image));
    bytes?.set(link.image.length);
  }),
  LinkDestroy: api({ link }, ({ link }) => link.close()),
};

export const functions = Object.fromEntries(
  ["hiprtc", "hip"].flatMap((prefix) => Object.entries(steps).map(([name, step]) => [prefix + name, step] as const)),
);
