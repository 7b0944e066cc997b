// Loads a module with what its kernels need from the host: the channel, their handlers, an output and the heap.
import { HipError, unsupported } from "../../base/errors.js";
import type { GlobalVariable, ModuleDescription, Signature } from "../../codeobject/signature.js";
import type { CompiledModule } from "../../compiler/contract.js";
import type { Service } from "../../hostcall/call.js";
import type { Output } from "../../hostcall/output.js";
import { builtInServices, channelVariable, heapVariable, parentVariable } from "../../hostcall/protocol.js";
import { type Handlers, servicesFor } from "../../hostcall/services.js";
import type { Context } from "../context.js";
import { LoadedModule } from "../launch/module.js";
import { resourcesOf } from "./memory.js";
import { CallingModule } from "./supervisor.js";

export interface HostServices {
  readonly handlers: Handlers;
  /** Serves CUDA's runtime to kernels. Only a program has one. */
  readonly deviceRuntime?: Service;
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
  const [channel, heap, parent] = [channelVariable, heapVariable, parentVariable].map((name) =>
    usedVariable(description, name),
  );
  if (parent !== undefined) {
    if (host.deviceRuntime === undefined) throw unsupported("Only a whole program can launch kernels from device code");
    services.set(builtInServices.deviceRuntime, host.deviceRuntime);
  }
  const module = await LoadedModule.load(context, compiled);
  try {
    if (heap !== undefined) await resourcesOf(context).linkHeap(module, heap);
    if (channel !== undefined) {
      const calling = new CallingModule(
        await resourcesOf(context).linkChannel(module, channel),
        services,
        host.output(),
      );
      const reaches = ({ symbol }: Signature, variable: GlobalVariable | undefined): boolean =>
        variable !== undefined && description.users?.get(variable.symbol)?.has(symbol) !== false;
      module.supervisorFor = (signature) =>
        reaches(signature, channel) ? calling.supervisorFor(module, signature, reaches(signature, parent)) : undefined;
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
