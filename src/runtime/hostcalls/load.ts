// Loads a module with what its kernels need from the host: the channel, their handlers, an output and the heap.
import { HipError } from "../../base/errors.js";
import type { GlobalVariable, ModuleDescription } from "../../codeobject/signature.js";
import type { CompiledModule } from "../../compiler/contract.js";
import type { Output } from "../../hostcall/output.js";
import { channelVariable, heapVariable } from "../../hostcall/protocol.js";
import { type Handlers, servicesFor } from "../../hostcall/services.js";
import type { Context } from "../context.js";
import { LoadedModule } from "../launch/module.js";
import { CallingModule } from "./escort.js";
import { resourcesOf } from "./memory.js";

export interface HostServices {
  readonly handlers: Handlers;
  /** Called only if the module can print. */
  output(): Output;
}

/** As `LoadedModule.load`. A module that neither calls the host nor allocates gets nothing more. */
export async function loadWithHostcalls(
  context: Context,
  compiled: CompiledModule,
  host: HostServices,
): Promise<LoadedModule> {
  const { description } = compiled;
  const services = servicesFor(description, host.handlers);
  const [channel, heap] = [channelVariable, heapVariable].map((name) => usedVariable(description, name));
  const module = await LoadedModule.load(context, compiled);
  try {
    if (heap !== undefined) await resourcesOf(context).linkHeap(module, heap);
    if (channel !== undefined) {
      const calling = new CallingModule(
        await resourcesOf(context).linkChannel(module, channel),
        services,
        host.output(),
      );
      const users = description.users?.get(channel.symbol);
      module.escortFor = (signature) =>
        users?.has(signature.symbol) === false ? undefined : calling.escortFor(module, signature);
    }
    return module;
  } catch (error) {
    module.resource.release();
    throw error;
  }
}

function usedVariable({ globals, users }: ModuleDescription, name: string): GlobalVariable | undefined {
  const stem = name.slice(0, name.lastIndexOf("_v") + 2);
  const variable = globals.find((each) => each.name.startsWith(stem));
  if (variable === undefined || users?.get(variable.symbol)?.size === 0) return undefined;
  if (variable.name === name) return variable;
  const message = `The module was built with another version of hipts's headers: it has ${variable.name}, not ${name}`;
  throw new HipError("hipErrorInvalidImage", "binary", message, { expected: name, given: variable.name });
}
