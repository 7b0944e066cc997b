// What is known of an address, and advice about managed memory.

import { type HipErrorCode, unsupported } from "../../base/errors.js";
import { roundUp } from "../../base/numbers.js";
import {
  characters,
  constPointer,
  enumeration,
  int,
  Macros,
  nonNull,
  optional,
  orElse,
  out,
  pointer,
  size,
  struct,
  uint,
} from "../bridge/c-types.js";
import { api, check, notSupported } from "./define.js";
import { deviceIds } from "./devices.js";
import { attachFlags } from "./memory.js";
import type { Block } from "./state/memory.js";
import type { Program } from "./state/program.js";
import { constDevicePointer, devicePointer, deviceptr, memoryType, uncapturedStream } from "./types.js";

const { hipCpuDeviceId, hipInvalidDeviceId } = deviceIds.values;

const pointerAttributes = struct(
  {
    type: memoryType,
    device: int,
    devicePointer: pointer,
    hostPointer: pointer,
    isManaged: int,
    allocationFlags: uint,
  },
  "hipPointerAttribute_t",
);

const pointerAttribute = enumeration("hipPointer_attribute", "HIP_POINTER_ATTRIBUTE_", {
  CONTEXT: 1,
  MEMORY_TYPE: 2,
  DEVICE_POINTER: 3,
  HOST_POINTER: 4,
  P2P_TOKENS: 5,
  SYNC_MEMOPS: 6,
  BUFFER_ID: 7,
  IS_MANAGED: 8,
  DEVICE_ORDINAL: 9,
  IS_LEGACY_HIP_IPC_CAPABLE: 10,
  RANGE_START_ADDR: 11,
  RANGE_SIZE: 12,
  MAPPED: 13,
  ALLOWED_HANDLE_TYPES: 14,
  IS_GPU_DIRECT_RDMA_CAPABLE: 15,
  ACCESS_FLAGS: 16,
  MEMPOOL_HANDLE: 17,
});
type PointerAttribute = keyof typeof pointerAttribute.values;

/** With no block, the device is invalid and all else is zero. */
function writeAttribute(to: number, attribute: PointerAttribute, block: Block | undefined, address: number): void {
  if (attribute === "P2P_TOKENS") throw unsupported("There are no tokens for peers");
  const words = {
    CONTEXT: block?.device.possessions.ownerOf(block).handle,
    DEVICE_POINTER: block && address,
    HOST_POINTER: block?.isHostVisible ? address : 0,
    BUFFER_ID: block?.id,
    RANGE_START_ADDR: block?.address,
    RANGE_SIZE: block?.bytes,
    MEMPOOL_HANDLE: block?.details.pool?.handle,
  };
  const integers = block && {
    MEMORY_TYPE: memoryType.values[block.isOnHost ? "Host" : "Device"],
    SYNC_MEMOPS: Number(block.alwaysWaits),
    IS_MANAGED: Number(block.isManaged),
    DEVICE_ORDINAL: block.device.ordinal,
    IS_LEGACY_HIP_IPC_CAPABLE: 0,
    MAPPED: 1,
    ALLOWED_HANDLE_TYPES: 0,
    IS_GPU_DIRECT_RDMA_CAPABLE: 0,
    ACCESS_FLAGS: 3,
  };
  if (attribute in words) size.write(to, words[attribute as keyof typeof words] ?? 0);
  else if (integers !== undefined) int.write(to, integers[attribute as keyof typeof integers]);
  else int.write(to, attribute === "DEVICE_ORDINAL" ? hipInvalidDeviceId : 0);
}

function blockAt(program: Program, address: number): Block {
  const block = program.memory.find(address);
  check(block, `0x${address.toString(16)} is in no allocation`);
  return block;
}

const advice = enumeration("hipMemoryAdvise", "hipMemAdvise", {
  SetReadMostly: 1,
  UnsetReadMostly: 2,
  SetPreferredLocation: 3,
  UnsetPreferredLocation: 4,
  SetAccessedBy: 5,
  UnsetAccessedBy: 6,
  SetCoarseGrain: 100,
  UnsetCoarseGrain: 101,
});
const rangeAttribute = enumeration("hipMemRangeAttribute", "hipMemRangeAttribute", {
  ReadMostly: 1,
  PreferredLocation: 2,
  AccessedBy: 3,
  LastPrefetchLocation: 4,
  CoherencyMode: 100,
});
export const coherency = enumeration("hipMemRangeCoherencyMode", "hipMemRangeCoherencyMode", [
  "FineGrain",
  "CoarseGrain",
  "Indeterminate",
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

function addNote(program: Program, address: number, bytes: number, topic: string, value: number): void {
  check(address !== 0 && bytes > 0, "The range is empty");
  const block = program.memory.findRange(address, bytes);
  if (block === undefined) return;
  check(program.followsHip ? block.isHostVisible : block.isManaged, "The memory is not managed");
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
  check(place === hipCpuDeviceId || program.devices[place], `There is no device ${place}`, code);
}

function writeRangeAttribute(
  program: Program,
  to: number,
  room: number,
  attribute: keyof typeof rangeAttribute.values,
  address: number,
  bytes: number,
): void {
  const block = program.memory.findRange(address, bytes);
  check(attribute !== "CoherencyMode" || program.followsHip, "Only HIP has coarse-grained memory");
  check(bytes > 0 && block && (block.isManaged || attribute === "CoherencyMode"), "The range is not managed memory");
  check(
    to !== 0 && (room === 4 || (attribute === "AccessedBy" && room > 0 && room % 4 === 0)),
    "The result has no room",
  );
  const value = (topic: string): number | undefined => noted(block, address, bytes, topic);
  if (attribute === "AccessedBy") {
    const places = [...program.devices.keys(), hipCpuDeviceId].filter((place) => value(`AccessedBy ${place}`) === 1);
    for (let index = 0; index < room / 4; index++) int.write(to + index * 4, places[index] ?? hipInvalidDeviceId);
  } else int.write(to, value(attribute) ?? (attribute.endsWith("Location") ? hipInvalidDeviceId : 0));
}

export const ipcFlags = new Macros("hipIpcMem", { LazyEnablePeerAccess: 1 });
const ipcHandle = struct({ reserved: characters(64) }, "hipIpcMemHandle_t");
const noSharing = "Allocations cannot be shared between processes; memory from hipMemCreate can";
const range = { address: constDevicePointer, bytes: size };

export const functions = {
  hipPointerGetAttributes: api(
    { result: out(pointerAttributes), address: constPointer },
    ({ result, address }, { program }) => {
      const block = program.memory.find(address);
      if (block === undefined)
        return result.set({ type: "Unregistered", device: hipInvalidDeviceId, hostPointer: address });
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
    { data: nonNull(pointer), attribute: pointerAttribute, address: deviceptr },
    (call, { program }) => {
      const block = blockAt(program, call.address);
      check(call.attribute !== "HOST_POINTER" || block.isHostVisible, "The host has no address for device memory");
      writeAttribute(call.data, call.attribute, block, call.address);
    },
  ),
  hipDrvPointerGetAttributes: api(
    { count: uint, attributes: out(pointerAttribute), data: out(nonNull(pointer)), address: deviceptr },
    ({ count, attributes, data, address }, { program }) => {
      check(address !== 0 || !program.followsHip, "The address is null");
      check(count > 0, "No attribute is asked for");
      const block = program.memory.find(address);
      for (const [index, attribute] of attributes.list(count).entries()) {
        writeAttribute(data.get(index), attribute, block, address);
      }
    },
  ),
  hipPointerSetAttribute: api(
    { value: nonNull(constPointer), attribute: pointerAttribute, address: nonNull(deviceptr) },
    (call, { program }) => {
      check(call.attribute === "SYNC_MEMOPS", `${call.attribute} cannot be set`);
      const block = program.memory.find(call.address);
      const code = program.followsHip ? "hipErrorInvalidDevicePointer" : "hipErrorInvalidValue";
      check(block, "The address is in no allocation", code);
      block.alwaysWaits = int.read(call.value) !== 0;
    },
  ),
  hipMemGetAddressRange: api(
    { base: optional(deviceptr), bytes: optional(size), address: deviceptr },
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

  hipMemAdvise: api({ ...range, advice, place: int }, ({ address, bytes, advice, place }, thread) => {
    const { program } = thread;
    thread.checkNoCudaCapture();
    const isSet = advice.startsWith("Set");
    const topic = advice.replace(/^(Set|Unset)/, "").replace("CoarseGrain", "CoherencyMode");
    check(topic !== "CoherencyMode" || program.followsHip, "Only HIP has coarse-grained memory");
    const code = program.followsHip ? "hipErrorInvalidDevice" : "hipErrorInvalidValue";
    if (topic === "AccessedBy" || advice === "SetPreferredLocation") checkPlace(program, place, code);
    const value = topic === "PreferredLocation" ? (isSet ? place : hipInvalidDeviceId) : Number(isSet);
    addNote(program, address, bytes, topic === "AccessedBy" ? `${topic} ${place}` : topic, value);
  }),
  hipMemPrefetchAsync: api(
    { ...range, place: int, stream: orElse(uncapturedStream, 0) },
    ({ address, bytes, place, stream }, { program }) => {
      checkPlace(program, place, "hipErrorInvalidDevice");
      addNote(program, address, bytes, "LastPrefetchLocation", place);
      stream.ordered();
    },
  ),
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
      address: nonNull(devicePointer),
      bytes: orElse(size, 0),
      flags: orElse(uint, "hipMemAttachSingle"),
    },
    ({ stream, address, bytes, flags }, { program }) => {
      const block = program.memory.find(address);
      check(block === undefined ? bytes > 0 : block.isManaged, "The memory is not managed");
      const isWhole = block?.address === address && (bytes === 0 || bytes === block.bytes);
      check(block === undefined || isWhole, "Only a whole allocation can be attached");
      check(Object.values<number>(attachFlags.values).includes(flags), `${flags} is no way to attach memory`);
      check(
        flags !== attachFlags.values.Single || stream.kind !== "legacy",
        "Memory cannot be the null stream's alone",
      );
    },
  ),

  hipIpcGetMemHandle: notSupported({ handle: out(ipcHandle), address: devicePointer }, noSharing),
  hipIpcOpenMemHandle: notSupported({ result: out(devicePointer), handle: ipcHandle, flags: uint }, noSharing),
  hipIpcCloseMemHandle: notSupported({ address: devicePointer }, noSharing),
};
