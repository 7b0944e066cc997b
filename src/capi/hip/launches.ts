// Launching kernels, by their addresses in host code or by their handles in modules.
import { HipError, unsupported } from "../../base/errors.js";
import { type Dim3, volume } from "../../base/numbers.js";
import type { NodeAction } from "../../runtime/graph/graph.js";
import { checkLaunchShape, type LaunchShape, launchCommand } from "../../runtime/launch/launch.js";
import type { LoadedKernel } from "../../runtime/launch/module.js";
import { noAccesses } from "../../runtime/queue/resource.js";
import { emptyCommand } from "../../runtime/queue/work.js";
import { lend, readInto } from "../bridge/c-memory.js";
import {
  badArgument,
  flagsOf,
  input,
  int,
  optional,
  out,
  pointer,
  type Reference,
  size,
  struct,
  uint,
  type ValuesOf,
} from "../bridge/c-types.js";
import { type ApiFunction, api, check, NotYet, Outcome } from "./define.js";
import { checkNoClusters, launchAttribute } from "./hints.js";
import { multiGridActions } from "./multi-grid.js";
import type { Kernel } from "./state/code.js";
import type { Device } from "./state/device.js";
import { orNull } from "./state/handles.js";
import { functionAt, functionOf, type LibraryKernel } from "./state/libraries.js";
import type { Event, Stream } from "./state/stream.js";
import { HostThread } from "./state/thread.js";
import { recordEvent } from "./streams.js";
import { dim3, event, launchable, stream } from "./types.js";

const multiDeviceFlags = { NoPreSync: 1, NoPostSync: 2 } as const;
const extendedFlags = { AnyOrderLaunch: 1 } as const;

export interface Launch extends LaunchShape {
  readonly kernel: Kernel;
  /** The kernel as the program named it. */
  readonly func: number;
  /** The address of each argument. */
  readonly kernelParams: Reference<number> | undefined;
  /** Or a list of keys and values that gives them all in one buffer. */
  readonly extra?: Reference<number> | undefined;
  /** Or that buffer's bytes. */
  readonly packed?: Uint8Array;
}

const [bufferKey, bufferSizeKey] = [1, 2];

function readBuffer(extra: Reference<number>): { readonly address: number; readonly bytes: number } {
  const found = new Map<number, number>();
  for (let index = 0; [bufferKey, bufferSizeKey].includes(extra.get(index)); index += 2) {
    found.set(extra.get(index), extra.get(index + 1));
  }
  check(found.get(bufferKey) && found.get(bufferSizeKey), "The list names no buffer of arguments, or not its size");
  return { address: found.get(bufferKey)!, bytes: size.read(found.get(bufferSizeKey)!) };
}

function packArguments({ kernelParams, extra, packed }: Launch, kernel: LoadedKernel, to: DataView, at: number): void {
  const { parameters, argumentBytes } = kernel.backend.signature;
  check(kernelParams === undefined || extra === undefined, "The arguments are given twice");
  if (parameters.length === 0) return;
  if (packed !== undefined) {
    new Uint8Array(to.buffer, to.byteOffset + at, argumentBytes).set(packed.subarray(0, argumentBytes));
    return;
  }
  if (extra !== undefined) {
    const { address, bytes } = readBuffer(extra);
    readInto(to, at, address, Math.min(bytes, argumentBytes));
    return;
  }
  check(kernelParams, "The kernel's arguments are missing");
  for (let index = 0; index < parameters.length; index++) {
    const { offset, type } = parameters[index]!;
    const from = kernelParams.get(index);
    check(from !== 0, "An argument's address is null");
    readInto(to, at + offset, from, type.size);
  }
}

/** Checks the launch, and takes its arguments. */
export function launchAction(device: Device, launch: Launch): NodeAction {
  const kernel = launch.kernel.on(device);
  try {
    checkLaunchShape(kernel, launch);
  } catch (error) {
    const isRenamed = !HostThread.current.followsHip && (error as HipError).code === "hipErrorInvalidConfiguration";
    throw isRenamed ? badArgument((error as HipError).message) : error;
  }
  const limit = launch.kernel.dynamicSharedLimit(device);
  check(launch.dynamicSharedBytes <= limit, "More shared memory needs hipFuncAttributeMaxDynamicSharedMemorySize");
  // The launch waits here for its code, because only the calling thread can be sure of loading it.
  const building = kernel.backend.prepare?.(launch.grid, launch.block);
  if (building !== undefined) throw new NotYet(building);
  const { fixedLimits } = HostThread.current.ownerOn(device);
  if (launch.kernel.usesHeap(device)) fixedLimits.add("MallocHeapSize");
  if (kernel.supervisor !== undefined) fixedLimits.add("PrintfFifoSize");
  const arena = device.context.arguments;
  const offset = arena.reserve(kernel.backend.signature.argumentBytes);
  packArguments(launch, kernel, arena.chunk.view, offset);
  const command = launchCommand(kernel, launch, arena.chunk, offset);
  return { type: "kernel", tasks: [{ command, accesses: [kernel.module.launchAccess] }], parameters: launch };
}

export function submit(stream: Stream, launch: Launch): void {
  try {
    stream.submit(launchAction(stream.device, launch));
  } catch (thrown) {
    // In CUDA, a graph that would lack one of its launches is not made at all.
    if (thrown instanceof HipError && !HostThread.current.followsHip) stream.capture?.session.invalidate(thrown);
    throw thrown;
  }
}

/** Native code holds their addresses, so they are never dropped. */
const permits = new Map<Kernel, Outcome>();

function permitFor(kernel: Kernel, device: Device): Outcome {
  let permit = permits.get(kernel);
  if (permit === undefined) {
    const { parameters } = kernel.on(device).backend.signature;
    const sizes = Int32Array.of(parameters.length, ...parameters.map(({ type }) => type.size));
    permit = new Outcome("hipSuccess", lend(kernel, sizes));
    permits.set(kernel, permit);
  }
  return permit;
}

function submitBetween(stream: Stream, launch: Launch, start: Event | undefined, stop: Event | undefined): void {
  const action = launchAction(stream.device, launch);
  if (start !== undefined) recordEvent(start, stream);
  stream.submit(action);
  if (stop !== undefined) recordEvent(stop, stream);
}

/** The launches start once all their streams have finished earlier work, and end together, unless `flags` says not. */
function submitTogether(launches: readonly (readonly [Stream, Launch])[], flags: number): void {
  const streams = launches.map(([stream]) => stream);
  check(
    new Set(streams.map(({ device }) => device)).size === streams.length,
    "A device is named twice",
    "hipErrorInvalidDevice",
  );
  const actions = launches.map(([stream, launch]) => launchAction(stream.device, launch));
  const meet = (): void => {
    const after = streams.map((stream) => stream.ordered().last);
    for (const { queue } of streams) queue.enqueue(emptyCommand, noAccesses, { after });
  };
  if (!(flags & multiDeviceFlags.NoPreSync)) meet();
  for (const [rank, [stream, { cooperative }]] of launches.entries()) {
    const grids = cooperative ? multiGridActions(launches, rank) : undefined;
    for (const action of [grids?.before, actions[rank], grids?.after]) if (action) stream.submit(action);
  }
  if (!(flags & multiDeviceFlags.NoPostSync)) meet();
}

function checkAlike(launches: readonly (readonly [Stream, Launch])[]): void {
  // CUDA wants one shape for all, and HIP only one kernel.
  const descriptions = launches.map(([, { kernel, grid, block, dynamicSharedBytes }]) =>
    HostThread.current.followsHip ? kernel.symbol : `${[kernel.symbol, grid, block, dynamicSharedBytes]}`,
  );
  check(new Set(descriptions).size === 1, "The launches differ");
  check(
    launches.every(([stream]) => stream.kind !== "legacy"),
    "Each launch needs a stream of its own",
    "hipErrorInvalidHandle",
  );
}

export const argumentList = optional(pointer);

const byAddress = {
  func: pointer,
  gridDim: dim3,
  blockDim: dim3,
  args: argumentList,
  sharedMem: size,
  stream,
};

function launchByAddress(call: ValuesOf<typeof byAddress>, cooperative: boolean): Launch {
  const { func, gridDim: grid, blockDim: block, args: kernelParams, sharedMem: dynamicSharedBytes } = call;
  return { kernel: functionAt(func, call.stream), func, grid, block, dynamicSharedBytes, cooperative, kernelParams };
}

export const spreadShape = {
  ...{ gridDimX: uint, gridDimY: uint, gridDimZ: uint, blockDimX: uint, blockDimY: uint, blockDimZ: uint },
  sharedMemBytes: uint,
};

export function launchByHandle(
  named: Kernel | LibraryKernel,
  call: ValuesOf<typeof spreadShape> & Pick<Launch, "kernelParams" | "extra"> & { readonly hStream?: Stream },
  cooperative: boolean,
): Launch {
  const grid: Dim3 = [call.gridDimX, call.gridDimY, call.gridDimZ];
  const block: Dim3 = [call.blockDimX, call.blockDimY, call.blockDimZ];
  const { kernelParams, extra, sharedMemBytes: dynamicSharedBytes } = call;
  const isShaped = volume(grid) > 0 && volume(block) > 0 && volume(block) <= 1024;
  check(isShaped, "The grid or the block has no threads, or too many");
  const kernel = functionOf(named, call.hStream);
  return { kernel, func: named.handle, grid, block, dynamicSharedBytes, cooperative, kernelParams, extra };
}

const byHandle = { function: launchable, ...spreadShape, hStream: stream, kernelParams: argumentList };
const launchParameters = struct(byAddress);
const moduleLaunchParameters = struct(byHandle);
const optionalEvent = orNull(event);
const events = { start: optionalEvent, stop: optionalEvent, flags: flagsOf(extendedFlags) };

const attributeList = { attrs: optional(launchAttribute), numAttrs: uint };
const configuration = struct({ gridDim: dim3, blockDim: dim3, dynamicSmemBytes: size, stream, ...attributeList });
const driverConfiguration = struct({ ...spreadShape, hStream: stream, ...attributeList });

/** The other attributes are hints, or allow an overlap that need not happen. */
function isCooperative({ attrs, numAttrs }: ValuesOf<typeof attributeList>): boolean {
  let cooperative = false;
  for (const { id, val, value = val } of attrs?.list(numAttrs) ?? []) {
    if (value !== undefined) checkNoClusters(id, value);
    cooperative ||= id === "Cooperative" && value?.cooperative !== 0;
  }
  return cooperative;
}

function multiDevice(cooperative: boolean): ApiFunction {
  return api(
    { list: out(launchParameters), count: int, flags: flagsOf(multiDeviceFlags) },
    ({ list, count, flags }, thread) => {
      check(count > 0 && count <= thread.program.devices.length, `There are not ${count} devices`);
      const launches = list.list(count).map((each) => [each.stream, launchByAddress(each, cooperative)] as const);
      if (cooperative) checkAlike(launches);
      submitTogether(launches, flags);
    },
  );
}

function launchKernel(call: ValuesOf<typeof byAddress>, thread: HostThread): unknown {
  const launch = launchByAddress(call, false);
  submit(call.stream, launch);
  // A library's kernel means another function once the context has changed.
  const isRepeatable = thread.program.captures.size === 0 && !launch.kernel.module?.isOfLibrary;
  return isRepeatable && permitFor(launch.kernel, call.stream.device);
}

const inThreads = { ...byHandle, extra: argumentList, start: optionalEvent, stop: optionalEvent };

/** Its grid counts threads. */
function launchInThreads(call: ValuesOf<typeof inThreads>): void {
  const launch = launchByHandle(call.function, call, false);
  const block = launch.block.map((side, axis) => Math.min(side, launch.grid[axis]!)) as unknown as Dim3;
  const grid = launch.grid.map((threads, axis) => threads / block[axis]!) as unknown as Dim3;
  if (!grid.every(Number.isInteger)) throw unsupported("A grid must be a whole number of blocks");
  submitBetween(call.hStream, { ...launch, grid, block }, call.start, call.stop);
}

const configuredLaunch = api(
  { config: input(driverConfiguration), kernel: launchable, kernelParams: argumentList, extra: argumentList },
  ({ config, kernel, ...lists }) =>
    submit(config.hStream, launchByHandle(kernel, { ...config, ...lists }, isCooperative(config))),
);

export const functions = {
  hipLaunchKernel: { ...api(byAddress, launchKernel), caller: "hiptsCallLaunch" } satisfies ApiFunction,
  hipLaunchCooperativeKernel: api(byAddress, (call) => submit(call.stream, launchByAddress(call, true))),
  hipExtLaunchKernel: api({ ...byAddress, ...events }, (call) =>
    submitBetween(call.stream, launchByAddress(call, false), call.start, call.stop),
  ),
  hipLaunchKernelExC: api(
    { config: input(configuration), func: pointer, args: argumentList },
    ({ config, func, args }) =>
      submit(
        config.stream,
        launchByAddress({ ...config, func, args, sharedMem: config.dynamicSmemBytes }, isCooperative(config)),
      ),
  ),
  hipLaunchCooperativeKernelMultiDevice: multiDevice(true),
  hipExtLaunchMultiKernelMultiDevice: multiDevice(false),

  hipModuleLaunchKernel: api({ ...byHandle, extra: argumentList }, (call) =>
    submit(call.hStream, launchByHandle(call.function, call, false)),
  ),
  hipModuleLaunchCooperativeKernel: api(byHandle, (call) =>
    submit(call.hStream, launchByHandle(call.function, call, true)),
  ),
  cuLaunchKernelEx: configuredLaunch,
  hipDrvLaunchKernelEx: configuredLaunch,
  hipExtModuleLaunchKernel: api({ ...inThreads, flags: events.flags }, launchInThreads),
  hipHccModuleLaunchKernel: api(inThreads, launchInThreads),
  hipModuleLaunchCooperativeKernelMultiDevice: api(
    { list: out(moduleLaunchParameters), count: uint, flags: flagsOf(multiDeviceFlags) },
    ({ list, count, flags }, { program }) => {
      check(count > 0 && count <= program.devices.length, `There are not ${count} devices`);
      const launches = list
        .list(count)
        .map((each) => [each.hStream, launchByHandle(each.function, each, true)] as const);
      checkAlike(launches);
      submitTogether(launches, flags);
    },
  ),
};
