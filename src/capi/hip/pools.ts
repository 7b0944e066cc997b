// Allocation in stream order, and its pools.
import { unsupported } from "../../base/errors.js";
import type { NodeAction, WorkGraph } from "../../runtime/graph/graph.js";
import {
  input,
  int,
  nonNull,
  optional,
  out,
  pointer,
  type Reference,
  size,
  struct,
  uint64,
  type ValueOf,
  type ValuesOf,
} from "../bridge/c-types.js";
import { api, check } from "./define.js";
import type { Device } from "./state/device.js";
import { GraphAllocation } from "./state/graph.js";
import { type Gauge, StreamPool } from "./state/pools.js";
import type { Program } from "./state/program.js";
import type { Stream } from "./state/stream.js";
import { HostThread } from "./state/thread.js";
import {
  accessDescription,
  accessFlags,
  allocationType,
  device,
  enumerated,
  location,
  pool,
  shareableType,
  stream,
} from "./types.js";

const poolProperties = struct({
  allocType: allocationType,
  handleTypes: shareableType,
  location,
  win32SecurityAttributes: pointer,
  maxSize: size,
});

export const allocationParameters = struct({
  poolProps: poolProperties,
  accessDescs: optional(accessDescription),
  accessDescCount: size,
  bytesize: size,
  dptr: pointer,
});

const poolAttribute = enumerated("MemPool{,Attr}", [
  "ReuseFollowEventDependencies",
  "ReuseAllowOpportunistic",
  "ReuseAllowInternalDependencies",
  "ReleaseThreshold",
  "ReservedMemCurrent",
  "ReservedMemHigh",
  "UsedMemCurrent",
  "UsedMemHigh",
]);
const graphAttribute = enumerated("GraphMemAttr", [
  "UsedMemCurrent",
  "UsedMemHigh",
  "ReservedMemCurrent",
  "ReservedMemHigh",
]);

type Gauges = Readonly<Record<"used" | "reserved", Gauge>>;

function readGauge(gauges: Gauges, attribute: string): number {
  return gauges[attribute.startsWith("Used") ? "used" : "reserved"][attribute.endsWith("High") ? "high" : "current"];
}

function resetGauge(gauges: Gauges, attribute: string, value: number): void {
  check(attribute.endsWith("High") && value === 0, "Only a high-water mark can be set, and only to 0");
  const gauge = gauges[attribute.startsWith("Used") ? "used" : "reserved"];
  gauge.high = gauge.current;
}

export function deviceAt(program: Program, { type, id }: ValueOf<typeof location>): Device {
  check(type === "Device" && program.devices[id], "The location is no device");
  return program.device(id);
}

/** The node that holds the action must be made before `allocation` is released, which `add` is for. */
export function addAllocation(
  device: Device,
  bytes: number,
  parameters: Partial<ValueOf<typeof allocationParameters>>,
  add: (action: NodeAction) => void,
): number {
  device.checkCouldHold(bytes);
  const memory = new GraphAllocation(device, bytes, { ...parameters, bytesize: bytes });
  try {
    add({ type: "allocation", allocation: memory.allocation, tasks: [] });
  } finally {
    memory.allocation.resource.release();
  }
  return memory.allocation.address;
}

export function freeAction(program: Program, graph: WorkGraph, address: number): NodeAction {
  const block = program.memory.find(address);
  check(block?.origin === "graph" && block.address === address, "Only what a graph has allocated can be freed by one");
  const memory = GraphAllocation.of(block.allocation);
  const isFreed = (by: WorkGraph): boolean =>
    [...by.nodes].some(({ action }) => action.type === "free" && action.allocation === block.allocation);
  check(memory.freedIn === undefined || !isFreed(memory.freedIn), "A node already frees this memory");
  memory.freedIn = graph;
  return { type: "free", allocation: block.allocation, tasks: [] };
}

function allocate(pool: StreamPool, result: Reference<number>, bytes: number, stream: Stream): void {
  const { device } = pool;
  result.set(0);
  pool.checkCanAllocate();
  if (bytes === 0) return;
  device.checkCouldHold(bytes);
  if (stream.capture === undefined) {
    HostThread.current.checkNoCudaCapture();
    stream.ordered();
    const block = pool.allocate(bytes, stream);
    device.context.backend.checker?.followLifetime(block.address);
    stream.noteLifetime("noteAllocated", block);
    result.set(block.address);
    return;
  }
  const poolProps = { allocType: "Pinned", location: { type: "Device", id: device.ordinal } } as ValueOf<
    typeof poolProperties
  >;
  result.set(addAllocation(device, bytes, { poolProps }, (action) => stream.submit(action)));
}

function free(program: Program, address: number, stream: Stream): void {
  const { capture } = stream;
  if (capture !== undefined) {
    stream.submit(freeAction(program, capture.graph.work, address));
    return;
  }
  HostThread.current.checkNoCudaCapture();
  const block = program.memory.find(address);
  if (block?.address !== address) program.host.checks?.noteBadFree(address);
  check(
    block?.address === address && ["pool", "graph", "device", "managed"].includes(block.origin),
    "It is no allocation",
  );
  if (block.isManaged && !HostThread.current.followsHip)
    throw unsupported("CUDA cannot free managed memory in stream order");
  const queue = stream.ordered();
  stream.noteLifetime("noteFreed", block);
  const { last } = queue;
  if (block.origin === "graph") {
    GraphAllocation.of(block.allocation).free();
    return;
  }
  block.noteFreed();
  block.unlist();
  if (block.details.pool !== undefined) block.details.pool.takeBack(block, last);
  else void (last?.settled() ?? Promise.resolve()).then(() => block.resource.release());
}

const value = nonNull(pointer);

function setPool(device: Device, pool: StreamPool): void {
  check(pool.device === device, "The pool is of another device");
  pool.checkCanAllocate();
  device.pool = pool;
}

const poolPlace = { location: input(location), type: allocationType };

function deviceOfPools(program: Program, { location, type }: ValuesOf<typeof poolPlace>): Device {
  check(type === "Pinned", "A pool's memory is pinned");
  if (location.type.startsWith("Host")) throw unsupported("The host has no pools");
  return deviceAt(program, location);
}

export const functions = {
  hipMallocAsync: api({ result: out(pointer), bytes: size, stream }, ({ result, bytes, stream }) =>
    allocate(stream.device.pool, result, bytes, stream),
  ),
  hipMallocFromPoolAsync: api({ result: out(pointer), bytes: size, pool, stream }, (call) =>
    allocate(call.pool, call.result, call.bytes, call.stream),
  ),
  hipFreeAsync: api({ address: pointer, stream }, ({ address, stream }, { program }) => {
    if (address !== 0) free(program, address, stream);
  }),

  hipMemPoolCreate: api(
    { result: out(pool), properties: input(poolProperties) },
    ({ result, properties }, { program }) => {
      check(properties.allocType === "Pinned", "A pool's memory is pinned");
      const owner = deviceAt(program, properties.location);
      const isShareable = properties.handleTypes === "PosixFileDescriptor";
      if (!isShareable && properties.handleTypes !== "None") throw unsupported("A pool is shared as a file descriptor");
      const created = new StreamPool(owner, { isShareable });
      created.maxBytes = properties.maxSize || created.maxBytes;
      result.set(created);
    },
  ),
  hipMemPoolDestroy: api({ pool }, ({ pool }) => {
    check(pool !== pool.device.defaultPool, "A default pool cannot be destroyed");
    pool.destroy();
  }),
  hipDeviceGetDefaultMemPool: api({ result: out(pool), device }, ({ result, device }) =>
    result.set(device.defaultPool),
  ),
  hipDeviceGetMemPool: api({ result: out(pool), device }, ({ result, device }) => result.set(device.pool)),
  hipDeviceSetMemPool: api({ device, pool }, ({ device, pool }) => setPool(device, pool)),
  cudaMemGetDefaultMemPool: api({ result: out(pool), ...poolPlace }, (call, { program }) =>
    call.result.set(deviceOfPools(program, call).defaultPool),
  ),
  cudaMemGetMemPool: api({ result: out(pool), ...poolPlace }, (call, { program }) =>
    call.result.set(deviceOfPools(program, call).pool),
  ),
  cudaMemSetMemPool: api({ ...poolPlace, pool }, (call, { program }) =>
    setPool(deviceOfPools(program, call), call.pool),
  ),
  hipMemPoolTrimTo: api({ pool, keep: size }, ({ pool, keep }, thread) => {
    thread.checkNoCudaCapture();
    pool.trim(keep);
  }),
  hipMemPoolGetAttribute: api({ pool, attribute: poolAttribute, value }, ({ pool, attribute, value }) => {
    if (attribute.startsWith("Reuse")) int.write(value, pool.reuse.get(attribute) ?? 1);
    else if (attribute === "ReleaseThreshold") uint64.write(value, pool.releaseThreshold);
    else size.write(value, readGauge(pool, attribute));
  }),
  hipMemPoolSetAttribute: api({ pool, attribute: poolAttribute, value }, ({ pool, attribute, value }) => {
    if (attribute.startsWith("Reuse")) pool.reuse.set(attribute, int.read(value));
    else if (attribute === "ReleaseThreshold") pool.releaseThreshold = uint64.read(value);
    else resetGauge(pool, attribute, size.read(value));
  }),
  hipMemPoolSetAccess: api(
    { pool, list: optional(accessDescription), count: size },
    ({ pool, list, count }, { program }) => {
      check(list !== undefined || count === 0, "The list is null");
      for (const { location, flags } of list?.list(count) ?? []) {
        const visitor = location.type === "Device" ? program.device(location.id) : deviceAt(program, location);
        check(visitor !== pool.device || flags === "ReadWrite", "A device keeps its own pool", "hipErrorInvalidDevice");
        pool.access.set(visitor, flags);
      }
    },
  ),
  hipMemPoolGetAccess: api({ flags: out(accessFlags), pool, location: input(location) }, (call, { program }) => {
    const visitor = deviceAt(program, call.location);
    call.flags.set(visitor === call.pool.device ? "ReadWrite" : (call.pool.access.get(visitor) ?? "None"));
  }),

  hipDeviceGetGraphMemAttribute: api({ device, attribute: graphAttribute, value }, ({ device, attribute, value }) =>
    size.write(value, readGauge(device.graphMemory, attribute)),
  ),
  hipDeviceSetGraphMemAttribute: api({ device, attribute: graphAttribute, value }, ({ device, attribute, value }) =>
    resetGauge(device.graphMemory, attribute, size.read(value)),
  ),
  hipDeviceGraphMemTrim: api({ device }, ({ device }) => device.graphMemory.trim()),
};
