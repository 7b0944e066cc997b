// The C types that several families of functions share.
import type { HipErrorCode } from "../../base/errors.js";
import type { Dim3 } from "../../base/numbers.js";
import {
  array,
  type CType,
  converted,
  fit,
  int,
  nonNull,
  pointer,
  size,
  struct,
  uchar,
  uint,
} from "../bridge/c-types.js";
import { enumeration } from "../bridge/enumeration.js";
import { Kernel } from "./state/code.js";
import { DeviceContext } from "./state/contexts.js";
import type { Device } from "./state/device.js";
import { Graph, GraphExec, GraphNode } from "./state/graph.js";
import { findHandled, handleOf } from "./state/handles.js";
import { LibraryKernel } from "./state/libraries.js";
import { StreamPool } from "./state/pools.js";
import { Event, type Stream } from "./state/stream.js";
import { HostThread } from "./state/thread.js";

/**
 * An enum whose members are named by a vendor's prefix, one of the list `stems`, and a key. Case and underscores do not
 * count, so "LimitStackSize" is hipLimitStackSize and CU_LIMIT_STACK_SIZE. Others are found by their twins in HIP.
 */
export function enumerated<const Key extends string>(
  stems: string,
  keys: readonly Key[],
  code?: HipErrorCode,
): CType<Key> {
  return enumeration(`{hip,cuda,cu}${stems}`, keys, code);
}

/** A type that HIP and CUDA check differently. */
export function byRules<Value>({ hip, cuda }: Record<"hip" | "cuda", CType<Value>>): CType<Value> {
  return {
    ...hip,
    read: (address) => (HostThread.current.followsHip ? hip : cuda).read(address),
    fitted: (declared) => byRules({ hip: fit(hip, declared), cuda: fit(cuda, declared) }),
  };
}

const { size: dim3Bytes, alignment, read, write } = array(uint, 3);
/** Its three fields lie as an array does. */
export const dim3 = { size: dim3Bytes, alignment, read, write } as CType<Dim3>;

export const device: CType<Device> = converted(
  int,
  (number) => HostThread.current.program.device(number),
  (each) => (each as Device).ordinal,
);

export const stream: CType<Stream> = converted(
  pointer,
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

export const event = handleOf(Event, "hipErrorInvalidHandle");
export const context = handleOf(DeviceContext, "hipErrorInvalidContext");
export const kernelHandle = handleOf(Kernel, "hipErrorInvalidHandle");
export const libraryKernel = handleOf(LibraryKernel, "hipErrorInvalidHandle");
/** A function, or a library's kernel that has been cast to one. */
export const launchable: CType<Kernel | LibraryKernel> = {
  ...kernelHandle,
  read: (address) => findHandled(pointer.read(address), LibraryKernel) ?? kernelHandle.read(address),
  write: (address, kernel) => pointer.write(address, kernel.handle),
};
export const graph = handleOf(Graph);
export const node = handleOf(GraphNode);
export const exec = handleOf(GraphExec);
export const pool = handleOf(StreamPool);

export const hostFunction = nonNull(pointer);

export const extent = struct({ width: size, height: size, depth: size });
export const position = struct({ x: size, y: size, z: size });
export const pitchedPointer = struct({ ptr: pointer, pitch: size, xsize: size, ysize: size });

export const memoryType = enumerated("MemoryType", ["Unregistered", "Host", "Device", "Managed", "Array", "Unified"]);

const locationType = enumerated("MemLocationType", ["Invalid", "Device", "Host", "HostNuma", "HostNumaCurrent"]);
export const location = struct({ type: locationType, id: int });
export const accessFlags = enumerated("MemAccessFlagsProt", ["None", "Read", "ReadWrite"]);
export const accessDescription = struct({ location, flags: accessFlags });
export const allocationType = enumerated("MemAllocationType", ["Invalid", "Pinned"]);
export const shareableType = enumerated("MemHandleType", [
  "None",
  "PosixFileDescriptor",
  "Win32",
  "Win32Kmt",
  "Fabric",
]);

export const cachePreferences = ["None", "Shared", "L1", "Equal"] as const;
export const cacheConfig = enumerated("FuncCachePrefer", cachePreferences);
export const bankSize = enumerated("SharedMemBankSize", ["Default", "FourByte", "EightByte"]);

/** What an edge of a graph may carry. It can only let the second node start sooner, so every edge is an ordinary one. */
export const edgeData = struct({ from_port: uchar, to_port: uchar, type: uchar });
