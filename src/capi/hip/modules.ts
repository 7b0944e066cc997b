// The modules that a program loads.
import { terminatedBytesAt } from "../bridge/c-memory.js";
import { nonNull, optional, out, pointer, type Reference, size, text, uint, type ValuesOf } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { clearLogs, optionList, readImage } from "./linking.js";
import { Code, Module } from "./state/code.js";
import { handleOf } from "./state/handles.js";
import type { Block } from "./state/memory.js";
import { after } from "./state/program.js";
import { HostThread } from "./state/thread.js";
import { kernelHandle } from "./types.js";

export const module = handleOf(Module, "hipErrorInvalidHandle");

function load(thread: HostThread, result: Reference<Module>, image: Uint8Array): unknown {
  const { device } = thread;
  const code = new Code(device.context.backend.compiler.adopt(image));
  // The image may have been read from a file while other threads were served.
  HostThread.current = thread;
  return after(code.loadOn(device), () => result.set(new Module(device, code)));
}

/** A module for the CPU device is text, so its end can be found. Anything else is refused by its first bytes. */
export function imageAt(address: number): Uint8Array {
  return terminatedBytesAt(address);
}

export const variablePlace = { address: optional(pointer), bytes: optional(size) };

export function reportVariable({ address, bytes }: ValuesOf<typeof variablePlace>, block: Block): void {
  check(address ?? bytes, "Neither the address nor the size is asked for");
  address?.set(block.address);
  bytes?.set(block.bytes);
}

export const image = nonNull(pointer);
const loadData = api({ result: out(module), image }, ({ result, image }, thread) =>
  load(thread, result, imageAt(image)),
);

export const functions = {
  hipModuleLoad: api({ result: out(module), path: text }, async ({ result, path }, thread) =>
    load(thread, result, await readImage(path)),
  ),
  hipModuleLoadData: loadData,
  cuModuleLoadFatBinary: loadData,
  hipModuleLoadDataEx: api(
    { result: out(module), image, ...optionList },
    ({ result, image, count, options, values }, thread) => {
      clearLogs({ count, options, values });
      return load(thread, result, imageAt(image));
    },
  ),
  hipModuleUnload: api({ module }, ({ module }) => {
    check(!module.isOfLibrary, "The module belongs to a library", "hipErrorNotPermitted");
    return after(module.device.drain(), () => module.destroy());
  }),
  hipModuleGetFunction: api({ result: out(kernelHandle), module, symbol: text }, ({ result, module, symbol }) =>
    result.set(module.kernel(symbol)),
  ),
  cuModuleGetFunctionCount: api({ count: out(uint), module }, ({ count, module }) => count.set(module.symbols.length)),
  cuModuleEnumerateFunctions: api({ list: out(kernelHandle), room: uint, module }, ({ list, room, module }) => {
    for (const [index, symbol] of module.symbols.slice(0, room).entries()) list.set(module.kernel(symbol), index);
  }),
  hipModuleGetGlobal: api({ ...variablePlace, module, name: text }, (call) =>
    reportVariable(call, call.module.code.variableNamed(call.name, call.module.device)),
  ),
};
