// The C types that several families of functions share.
import type { Dim3 } from "../../base/numbers.js";
import {
  array,
  type CType,
  converted,
  enumeration,
  int,
  named,
  nonNull,
  orElse,
  pointer,
  size,
  struct,
  typedef,
  uint,
} from "../bridge/c-types.js";
import { Kernel } from "./state/code.js";
import { DeviceContext } from "./state/contexts.js";
import type { Device } from "./state/device.js";
import { Graph, GraphExec, GraphNode } from "./state/graph.js";
import { findHandled, handleOf, handlePointer } from "./state/handles.js";
import { LibraryKernel } from "./state/libraries.js";
import { StreamPool } from "./state/pools.js";
import { Event, type Stream } from "./state/stream.js";
import { HostThread } from "./state/thread.js";

/** A type that HIP and CUDA lay out alike but check differently. It is declared as HIP has it. */
export function byRules<Value>({ hip, cuda }: Record<"hip" | "cuda", CType<Value>>): CType<Value> {
  return { ...hip, read: (address) => (HostThread.current.program.followsHip ? hip : cuda).read(address) };
}

export const dim3 = named(array(uint, 3), "dim3") as CType<Dim3>;

/** A `void*` that the driver API spells as a number. */
export const devicePointer = named(pointer, "void*", "CUdeviceptr");
export const constDevicePointer = named(pointer, "const void*", "CUdeviceptr");
export const deviceptr = typedef(pointer, "hipDeviceptr_t", "void* %", "CUdeviceptr");

/** 64 bits, for which the driver API has a type of its own. */
export const driverWord = named(size, "unsigned long long", "uint64_t");

export const ordinal = typedef(int, "hipDevice_t", "int %");
export const device: CType<Device> = converted(
  ordinal,
  (number) => HostThread.current.program.device(number),
  (each) => (each as Device).ordinal,
);

export const streamPointer = handlePointer("hipStream_t", "ihipStream_t");
export const stream: CType<Stream> = converted(
  streamPointer,
  (handle) => HostThread.current.stream(handle),
  (each) => each.handle,
);
/** A stream that is given to a call which CUDA refuses while that stream is being captured. */
export const uncapturedStream: CType<Stream> = {
  ...stream,
  read(address: number): Stream {
    const found = stream.read(address);
    found.checkNotCapturedInCuda();
    return found;
  },
};
export const streamOrNull = orElse(stream, 0);

export const eventPointer = handlePointer("hipEvent_t", "ihipEvent_t");
export const event = handleOf(eventPointer, Event, "hipErrorInvalidHandle");
export const contextPointer = handlePointer("hipCtx_t", "ihipCtx_t");
export const context = handleOf(contextPointer, DeviceContext, "hipErrorInvalidContext");
const kernelPointer = handlePointer("hipFunction_t", "ihipModuleSymbol_t");
export const kernelHandle = handleOf(kernelPointer, Kernel, "hipErrorInvalidHandle");
export const libraryKernelPointer = handlePointer("hipKernel_t", "ihipKernel_t");
export const libraryKernel = handleOf(libraryKernelPointer, LibraryKernel, "hipErrorInvalidHandle");
/** A function, or a library's kernel that has been cast to one. */
export const launchable: CType<Kernel | LibraryKernel> = {
  ...kernelHandle,
  read: (address) => findHandled(pointer.read(address), LibraryKernel) ?? kernelHandle.read(address),
  write: (address, kernel) => pointer.write(address, kernel.handle),
};
export const graph = handleOf(handlePointer("hipGraph_t", "ihipGraph"), Graph);
export const node = handleOf(handlePointer("hipGraphNode_t", "hipGraphNode"), GraphNode);
export const exec = handleOf(handlePointer("hipGraphExec_t", "hipGraphExec"), GraphExec);
export const pool = handleOf(handlePointer("hipMemPool_t", "ihipMemPoolHandle_t"), StreamPool);

export const hostFunction = nonNull(typedef(pointer, "hipHostFn_t", "void (*%)(void* userData)"));

export const extent = struct({ width: size, height: size, depth: size }, "hipExtent");
export const position = struct({ x: size, y: size, z: size }, "hipPos");
export const pitchedPointer = struct({ ptr: pointer, pitch: size, xsize: size, ysize: size }, "hipPitchedPtr");

export const memoryType = enumeration("hipMemoryType", "hipMemoryType", {
  Unregistered: 0,
  Host: 1,
  Device: 2,
  Managed: 3,
  Array: 10,
  Unified: 11,
});

const locationType = enumeration("hipMemLocationType", "hipMemLocationType", [
  "Invalid",
  "Device",
  "Host",
  "HostNuma",
  "HostNumaCurrent",
]);
export const location = struct({ type: locationType, id: int }, "hipMemLocation");
export const accessFlags = enumeration("hipMemAccessFlags", "hipMemAccessFlagsProt", {
  None: 0,
  Read: 1,
  ReadWrite: 3,
});
export const accessDescription = struct({ location, flags: accessFlags }, "hipMemAccessDesc");
export const allocationType = enumeration("hipMemAllocationType", "hipMemAllocationType", {
  Invalid: 0,
  Pinned: 1,
  Max: 0x7fffffff,
});
export const shareableType = enumeration("hipMemAllocationHandleType", "hipMemHandleType", {
  None: 0,
  PosixFileDescriptor: 1,
  Win32: 2,
  Win32Kmt: 4,
  cudaMemHandleTypeFabric: 8,
});

export const cacheConfig = enumeration("hipFuncCache_t", "hipFuncCachePrefer", ["None", "Shared", "L1", "Equal"]);
export const bankSize = enumeration("hipSharedMemConfig", "hipSharedMemBankSize", ["Default", "FourByte", "EightByte"]);
