// Contexts: each thread's stack of them, and each device's primary one.
//
// CUDA's driver API gives a context's memory back when the context goes. HIP has the same functions only for the sake
// of ported programs, and there they free nothing.
import { unsupported } from "../../base/errors.js";
import {
  int,
  noFlags,
  optional,
  out,
  pointer,
  type Reference,
  size,
  struct,
  uint,
  type ValuesOf,
} from "../bridge/c-types.js";
import { type ApiFunction, api, check, despiteFaults, withoutContext } from "./define.js";
import { checkedFlags, flagsOfDevice, reset, synchronize } from "./devices.js";
import { DeviceContext, PrimaryContext } from "./state/contexts.js";
import type { Device } from "./state/device.js";
import { orNull } from "./state/handles.js";
import { after } from "./state/program.js";
import type { HostThread } from "./state/thread.js";
import { context, device } from "./types.js";

/** The version of the driver API in which contexts last changed. */
const contextApiVersion = 3020;

const givenOrCurrent = orNull(context);

function destroy(thread: HostThread, context: DeviceContext): unknown {
  const { device } = context;
  check(context !== device.primaryContext, "A primary context is released, not destroyed", "hipErrorInvalidContext");
  if (thread.topContext === context) thread.popContext();
  context.close();
  // A kernel's fault affects the whole device, and destroying a context is the driver API's way to get over it.
  return after(device.drainDespiteFaults(), () => {
    device.contextResources.destroyAllOf(context);
    return thread.program.fault !== undefined && device.reset();
  });
}

/** A primary context still has its device after its last user has released it. */
function currentDevice(thread: HostThread): Device {
  return thread.topContext instanceof PrimaryContext ? thread.topContext.device : thread.device;
}

const creation = { flags: checkedFlags, device };

function create(call: { result: Reference<DeviceContext> } & ValuesOf<typeof creation>, thread: HostThread): void {
  const created = new DeviceContext(call.device, call.flags, thread.callsDriver);
  thread.pushContext(created);
  call.result.set(created);
}

function checkWholeDevice(isWhole: boolean): void {
  if (!isWhole) throw unsupported("A context has the whole device, and shares nothing with a graphics API");
}

const creationParameters = struct({ numExecAffinityParams: int, cigParams: pointer });

const definitions = {
  hipCtxCreate: api({ result: out(context), ...creation }, create),
  cuCtxCreate_v3: api({ result: out(context), affinities: pointer, count: int, ...creation }, (call, thread) => {
    checkWholeDevice(call.count === 0);
    create(call, thread);
  }),
  cuCtxCreate_v4: api(
    { result: out(context), parameters: optional(creationParameters), ...creation },
    (call, thread) => {
      const given = call.parameters?.get();
      checkWholeDevice(!given?.numExecAffinityParams && !given?.cigParams);
      create(call, thread);
    },
  ),
  hipCtxDestroy: despiteFaults(
    api({ context: orNull(context) }, ({ context }, thread) => {
      check(context, "The context is null");
      return destroy(thread, context);
    }),
  ),
  hipCtxPushCurrent: api({ context: orNull(context) }, ({ context }, thread) => {
    check(context, "The context is null", thread.callsDriver ? "hipErrorInvalidValue" : "hipErrorInvalidContext");
    thread.pushContext(context);
  }),
  hipCtxPopCurrent: api({ result: optional(context) }, ({ result }, thread) => {
    const { topContext } = thread;
    check(topContext, "No context is current", "hipErrorInvalidContext");
    thread.popContext();
    result?.set(topContext);
  }),
  hipCtxSetCurrent: api({ context: orNull(context) }, ({ context }, thread) => thread.replaceContext(context)),
  hipCtxGetCurrent: api({ result: out(orNull(context)) }, ({ result }, thread) =>
    result.set(thread.callsDriver ? thread.topContext : thread.context),
  ),
  hipCtxGetDevice: api({ result: out(device) }, ({ result }, thread) => result.set(currentDevice(thread))),
  cuCtxGetDevice_v2: api({ result: out(device), context: givenOrCurrent }, ({ result, context }, thread) =>
    result.set(context?.device ?? currentDevice(thread)),
  ),
  hipCtxGetFlags: api({ flags: out(uint) }, ({ flags }, { context }) =>
    flags.set(context === context.device.primaryContext ? flagsOfDevice(context.device) : context.flags),
  ),
  cuCtxSetFlags: api({ flags: checkedFlags }, ({ flags }, { context }) => {
    if (context === context.device.primaryContext) context.device.settings.set("flags", flags);
    else context.flags = flags;
  }),
  cuCtxAttach: api({ result: out(context), flags: noFlags }, ({ result }, { context }) => {
    context.attachments++;
    result.set(context);
  }),
  cuCtxDetach: despiteFaults(
    api({ context }, ({ context }, thread) => {
      check(context === thread.context, "Only the current context can be detached", "hipErrorInvalidContext");
      return context.attachments === 1 ? destroy(thread, context) : context.attachments--;
    }),
  ),
  hipCtxGetApiVersion: api({ context: givenOrCurrent, version: out(uint) }, ({ context, version }, thread) => {
    if (context === undefined) thread.checkContext();
    version.set(contextApiVersion);
  }),
  cuCtxGetId: api({ context: givenOrCurrent, id: out(size) }, ({ context, id }, thread) =>
    id.set((context ?? thread.context).handle),
  ),
  hipCtxSynchronize: api({}, (_, { device }) => synchronize(device)),
  cuCtxSynchronize_v2: api({ context: givenOrCurrent }, ({ context }, thread) =>
    synchronize((context ?? thread.context).device),
  ),

  hipDevicePrimaryCtxRetain: api({ result: out(context), device }, ({ result, device }) => {
    device.primaryContext.retain();
    result.set(device.primaryContext);
  }),
  hipDevicePrimaryCtxRelease: despiteFaults(
    api({ device }, ({ device }, { callsDriver }) => {
      const { primaryContext } = device;
      if (callsDriver || primaryContext.hasUsers) primaryContext.release();
      return callsDriver && !primaryContext.hasUsers && reset(device);
    }),
  ),
  hipDevicePrimaryCtxReset: despiteFaults(api({ device }, ({ device }) => reset(device))),
  hipDevicePrimaryCtxSetFlags: api({ device, flags: checkedFlags }, ({ device, flags }) =>
    device.settings.set("flags", flags),
  ),
  hipDevicePrimaryCtxGetState: api({ device, flags: out(uint), active: out(int) }, ({ device, flags, active }) => {
    flags.set(device.settings.get("flags") ?? 0);
    active.set(Number(device.primaryContext.isActive));
  }),
};

export const functions: Record<string, ApiFunction> = withoutContext(definitions);
