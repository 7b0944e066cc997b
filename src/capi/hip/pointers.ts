// What is known of an address, and advice about managed memory.

import { type HipErrorCode, unsupported } from "../../base/errors.js";
import { roundUp } from "../../base/numbers.js";
import {
  converted,
  ifPresent,
  int,
  noFlags,
  nonNull,
  optional,
  out,
  pointer,
  readOnly,
  size,
  struct,
  uint,
  type ValueOf,
  type ValuesOf,
} from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { hostDeviceId, invalidDeviceId } from "./devices.js";
import { attachFlags } from "./memory.js";
import type { Block } from "./state/memory.js";
import type { Program } from "./state/program.js";
import type { Stream } from "./state/stream.js";
import { HostThread } from "./state/thread.js";
import { enumerated, location, memoryType, uncapturedStream } from "./types.js";

const pointerAttributes = struct({
  type: memoryType,
  device: int,
  devicePointer: pointer,
  hostPointer: pointer,
  isManaged: ifPresent(int, 0),
  allocationFlags: ifPresent(uint, 0),
});

const pointerAttribute = enumerated("POINTER_ATTRIBUTE_", [
  "CONTEXT",
  "MEMORY_TYPE",
  "DEVICE_POINTER",
  "HOST_POINTER",
  "P2P_TOKENS",
  "SYNC_MEMOPS",
  "BUFFER_ID",
  "IS_MANAGED",
  "DEVICE_ORDINAL",
  "IS_LEGACY_HIP_IPC_CAPABLE",
  "RANGE_START_ADDR",
  "RANGE_SIZE",
  "MAPPED",
  "ALLOWED_HANDLE_TYPES",
  "IS_GPU_DIRECT_RDMA_CAPABLE",
  "ACCESS_FLAGS",
  "MEMPOOL_HANDLE",
  "MAPPING_SIZE",
  "MAPPING_BASE_ADDR",
  "MEMORY_BLOCK_ID",
  "IS_HW_DECOMPRESS_CAPABLE",
]);
type PointerAttribute = ValueOf<typeof pointerAttribute>;

/** As every API numbers the types of memory. */
const [hostMemory, deviceMemory] = [1, 2];

/** With no block, the device is invalid and all else is zero. */
function writeAttribute(to: number, attribute: PointerAttribute, block: Block | undefined, address: number): void {
  if (attribute === "P2P_TOKENS") throw unsupported("There are no tokens for peers");
  const words = {
    CONTEXT: block?.device.contextResources.ownerOf(block).handle,
    DEVICE_POINTER: block && address,
    HOST_POINTER: block?.isHostVisible ? address : 0,
    BUFFER_ID: block?.id,
    RANGE_START_ADDR: block?.address,
    RANGE_SIZE: block?.bytes,
    MAPPING_BASE_ADDR: block?.address,
    MAPPING_SIZE: block?.bytes,
    MEMORY_BLOCK_ID: block?.id,
    MEMPOOL_HANDLE: block?.details.pool?.handle,
  };
  const integers = block && {
    MEMORY_TYPE: block.isOnHost ? hostMemory : deviceMemory,
    SYNC_MEMOPS: Number(block.alwaysWaits),
    IS_MANAGED: Number(block.isManaged),
    DEVICE_ORDINAL: block.device.ordinal,
    IS_LEGACY_HIP_IPC_CAPABLE: Number(block.origin === "device"),
    MAPPED: 1,
    ALLOWED_HANDLE_TYPES: Number(block.details.pool?.isShareable === true),
    IS_GPU_DIRECT_RDMA_CAPABLE: 0,
    IS_HW_DECOMPRESS_CAPABLE: 0,
    ACCESS_FLAGS: 3,
  };
  if (attribute in words) size.write(to, words[attribute as keyof typeof words] ?? 0);
  else if (integers !== undefined) int.write(to, integers[attribute as keyof typeof integers]);
  else int.write(to, attribute === "DEVICE_ORDINAL" ? invalidDeviceId : 0);
}

function blockAt(program: Program, address: number): Block {
  const block = program.memory.find(address);
  check(block, `0x${address.toString(16)} is in no allocation`);
  return block;
}

const advice = enumerated("MemAdvise", [
  "SetReadMostly",
  "UnsetReadMostly",
  "SetPreferredLocation",
  "UnsetPreferredLocation",
  "SetAccessedBy",
  "UnsetAccessedBy",
  "SetCoarseGrain",
  "UnsetCoarseGrain",
]);
const rangeAttribute = enumerated("MemRangeAttribute", [
  "ReadMostly",
  "PreferredLocation",
  "AccessedBy",
  "LastPrefetchLocation",
  "CoherencyMode",
  "PreferredLocationType",
  "PreferredLocationId",
  "LastPrefetchLocationType",
  "LastPrefetchLocationId",
]);

const pageBytes = 4096;

/** All memory is in one place, so advice moves nothing. It is kept, by whole pages, to be read back. */
interface Note {
  readonly topic: string;
  readonly start: number;
  readonly end: number;
  readonly value: number;
}

const notes = new WeakMap<Block, Note[]>();

function pagesOf(address: number, bytes: number): Pick<Note, "start" | "end"> {
  return { start: address - (address % pageBytes), end: roundUp(address + bytes, pageBytes) };
}

/** Returns the allocation, or undefined for ordinary host memory. */
export function checkAdvisable(program: Program, address: number, bytes: number): Block | undefined {
  check(address !== 0 && bytes > 0, "The range is empty");
  const block = program.memory.findRange(address, bytes);
  const isManaged = HostThread.current.followsHip ? block?.isHostVisible : block?.isManaged;
  check(block === undefined || isManaged, "The memory is not managed");
  return block;
}

function addNote(program: Program, address: number, bytes: number, topic: string, value: number): void {
  const block = checkAdvisable(program, address, bytes);
  if (block === undefined) return;
  const { start, end } = pagesOf(address, bytes);
  const kept = (notes.get(block) ?? []).flatMap((note) => {
    if (note.topic !== topic) return [note];
    const sides = [
      { ...note, end: Math.min(note.end, start) },
      { ...note, start: Math.max(note.start, end) },
    ];
    return sides.filter((side) => side.start < side.end);
  });
  notes.set(block, [...kept, { topic, start, end, value }]);
}

/** The value that every page of the range has, if there is one. */
function noted(block: Block, address: number, bytes: number, topic: string): number | undefined {
  const { start, end } = pagesOf(address, bytes);
  const found = (notes.get(block) ?? []).filter((note) => note.topic === topic && note.start < end && start < note.end);
  const covered = found.reduce((sum, note) => sum + Math.min(note.end, end) - Math.max(note.start, start), 0);
  return covered === end - start && found.every(({ value }) => value === found[0]!.value) ? found[0]!.value : undefined;
}

function checkPlace(program: Program, place: number, code: HipErrorCode): void {
  check(place === hostDeviceId || program.devices[place], `There is no device ${place}`, code);
}

/** As every API numbers the types of location. */
const [noLocation, deviceLocation, hostLocation] = [0, 1, 2];

function writeRangeAttribute(
  program: Program,
  to: number,
  room: number,
  attribute: ValueOf<typeof rangeAttribute>,
  address: number,
  bytes: number,
): void {
  const block = program.memory.findRange(address, bytes);
  check(attribute !== "CoherencyMode" || HostThread.current.followsHip, "Only HIP has coarse-grained memory");
  check(bytes > 0 && block && (block.isManaged || attribute === "CoherencyMode"), "The range is not managed memory");
  check(
    to !== 0 && (room === 4 || (attribute === "AccessedBy" && room > 0 && room % 4 === 0)),
    "The result has no room",
  );
  const value = (topic: string): number | undefined => noted(block, address, bytes, topic);
  if (attribute === "AccessedBy") {
    const places = [...program.devices.keys(), hostDeviceId].filter((place) => value(`AccessedBy ${place}`) === 1);
    for (let index = 0; index < room / 4; index++) int.write(to + index * 4, places[index] ?? invalidDeviceId);
  } else if (attribute.includes("Location")) {
    const place = value(attribute.replace(/(Type|Id)$/, "")) ?? invalidDeviceId;
    const type = place === invalidDeviceId ? noLocation : place === hostDeviceId ? hostLocation : deviceLocation;
    int.write(to, attribute.endsWith("Type") ? type : place);
  } else int.write(to, value(attribute) ?? 0);
}

const range = { address: pointer, bytes: size };

/** A device's number, or the one that stands for the host. */
export const placeOfLocation = converted(
  location,
  ({ type, id }: ValueOf<typeof location>): number => {
    check(type !== "Invalid", "The location has no type");
    return type === "Device" ? id : hostDeviceId;
  },
  readOnly,
);

type PlacedRange = ValuesOf<typeof range> & { readonly place: number };

function advise(
  { address, bytes, advice: given, place }: PlacedRange & { advice: ValueOf<typeof advice> },
  thread: HostThread,
): void {
  const { program } = thread;
  thread.checkNoCudaCapture();
  const isSet = given.startsWith("Set");
  const topic = given.replace(/^(Set|Unset)/, "").replace("CoarseGrain", "CoherencyMode");
  check(topic !== "CoherencyMode" || thread.followsHip, "Only HIP has coarse-grained memory");
  const code = thread.followsHip ? "hipErrorInvalidDevice" : "hipErrorInvalidValue";
  if (topic === "AccessedBy" || given === "SetPreferredLocation") checkPlace(program, place, code);
  const value = topic === "PreferredLocation" ? (isSet ? place : invalidDeviceId) : Number(isSet);
  addNote(program, address, bytes, topic === "AccessedBy" ? `${topic} ${place}` : topic, value);
}

export function prefetch(
  { address, bytes, place, stream }: PlacedRange & { stream: Stream },
  { program }: HostThread,
): void {
  checkPlace(program, place, "hipErrorInvalidDevice");
  addNote(program, address, bytes, "LastPrefetchLocation", place);
  stream.ordered();
}

export const functions = {
  hipPointerGetAttributes: api(
    { result: out(pointerAttributes), address: pointer },
    ({ result, address }, { program }) => {
      const block = program.memory.find(address);
      if (block === undefined)
        return result.set({ type: "Unregistered", device: invalidDeviceId, hostPointer: address });
      return result.set({
        type: block.isManaged ? "Managed" : block.isOnHost ? "Host" : "Device",
        device: block.device.ordinal,
        devicePointer: address,
        hostPointer: block.isHostVisible ? address : 0,
        isManaged: Number(block.isManaged),
        allocationFlags: block.details.flags,
      });
    },
  ),
  hipPointerGetAttribute: api(
    { data: nonNull(pointer), attribute: pointerAttribute, address: pointer },
    (call, { program }) => {
      const block = blockAt(program, call.address);
      check(call.attribute !== "HOST_POINTER" || block.isHostVisible, "The host has no address for device memory");
      writeAttribute(call.data, call.attribute, block, call.address);
    },
  ),
  hipDrvPointerGetAttributes: api(
    { count: uint, attributes: out(pointerAttribute), data: out(nonNull(pointer)), address: pointer },
    ({ count, attributes, data, address }, { program }) => {
      check(address !== 0 || !HostThread.current.followsHip, "The address is null");
      check(count > 0, "No attribute is asked for");
      const block = program.memory.find(address);
      for (const [index, attribute] of attributes.list(count).entries()) {
        writeAttribute(data.get(index), attribute, block, address);
      }
    },
  ),
  hipPointerSetAttribute: api(
    { value: nonNull(pointer), attribute: pointerAttribute, address: nonNull(pointer) },
    (call, { program }) => {
      check(call.attribute === "SYNC_MEMOPS", `${call.attribute} cannot be set`);
      const block = program.memory.find(call.address);
      const code = HostThread.current.followsHip ? "hipErrorInvalidDevicePointer" : "hipErrorInvalidValue";
      check(block, "The address is in no allocation", code);
      block.alwaysWaits = int.read(call.value) !== 0;
    },
  ),
  hipMemGetAddressRange: api(
    { base: optional(pointer), bytes: optional(size), address: pointer },
    (call, { device }) => {
      const block = device.program.memory.find(call.address);
      check(block, "The address is in no allocation", "hipErrorNotFound");
      call.base?.set(block.address);
      call.bytes?.set(block.bytes);
    },
  ),
  hipMemPtrGetInfo: api({ address: pointer, bytes: out(size) }, ({ address, bytes }, { program }) =>
    bytes.set(address === 0 ? 0 : blockAt(program, address).bytes),
  ),

  hipMemAdvise: api({ ...range, advice, place: int }, advise),
  cudaMemAdvise: api({ ...range, advice, place: placeOfLocation }, advise),
  hipMemPrefetchAsync: api({ ...range, place: int, stream: uncapturedStream }, prefetch),
  cudaMemPrefetchAsync: api({ ...range, place: placeOfLocation, flags: noFlags, stream: uncapturedStream }, prefetch),
  hipMemRangeGetAttribute: api(
    { data: pointer, room: size, attribute: rangeAttribute, ...range },
    (call, { program }) => writeRangeAttribute(program, call.data, call.room, call.attribute, call.address, call.bytes),
  ),
  hipMemRangeGetAttributes: api(
    { data: out(pointer), rooms: out(size), attributes: out(rangeAttribute), count: size, ...range },
    ({ data, rooms, attributes, count, address, bytes }, { program }) => {
      check(count > 0, "No attribute is asked for");
      for (const [index, attribute] of attributes.list(count).entries()) {
        writeRangeAttribute(program, data.get(index), rooms.get(index), attribute, address, bytes);
      }
    },
  ),
  // The host and every stream can always use managed memory, which covers whatever is asked for.
  hipStreamAttachMemAsync: api(
    {
      stream: uncapturedStream,
      address: nonNull(pointer),
      bytes: size,
      flags: uint,
    },
    ({ stream, address, bytes, flags }, { program }) => {
      const block = program.memory.find(address);
      check(block === undefined ? bytes > 0 : block.isManaged, "The memory is not managed");
      const isWhole = block?.address === address && (bytes === 0 || bytes === block.bytes);
      check(block === undefined || isWhole, "Only a whole allocation can be attached");
      check(Object.values<number>(attachFlags).includes(flags), `${flags} is no way to attach memory`);
      check(flags !== attachFlags.Single || stream.kind !== "legacy", "Memory cannot be the null stream's alone");
    },
  ),
};
