// Reserving addresses, creating memory, and mapping the one to the other.
import { unsupported } from "../../base/errors.js";
import { AddressRange, granularity, mapMemory, PhysicalMemory, protect } from "../../runtime/memory/virtual-memory.js";
import {
  converted,
  input,
  int,
  noFlags,
  nonNull,
  out,
  pointer,
  size,
  struct,
  type ValueOf,
} from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { deviceAt } from "./pools.js";
import type { Device } from "./state/device.js";
import { Handled, handleOf } from "./state/handles.js";
import { Block } from "./state/memory.js";
import { after, type Program } from "./state/program.js";
import { accessDescription, type accessFlags, allocationType, enumerated, location, shareableType } from "./types.js";

const properties = struct({ type: allocationType, requestedHandleTypes: shareableType, location });

type Sharing = ValueOf<typeof shareableType>;
const accessBits = { None: 0, Read: 1, ReadWrite: 3 } as const;
type Access = ValueOf<typeof accessFlags>;

/** It lasts until the program's references and its mappings have all gone. */
class MemoryHandle extends Handled {
  #references = 1;

  constructor(
    readonly device: Device,
    readonly memory: PhysicalMemory,
    readonly sharing: Sharing,
  ) {
    super();
    device.otherBytes += memory.bytes;
  }

  retain(): void {
    this.#references++;
  }

  release(): void {
    if (--this.#references > 0) return;
    this.device.otherBytes -= this.memory.bytes;
    this.memory.dispose();
    this.close();
  }
}

interface Mapping {
  readonly handle: MemoryHandle;
  readonly access: Map<Device, Access>;
}

const ranges = new Map<number, AddressRange>();
const mappings = new WeakMap<Block, Mapping>();

const handle = handleOf(MemoryHandle);
const granules = converted(
  size,
  (bytes: number): number => {
    check(bytes > 0 && bytes % granularity === 0, `${bytes} is no multiple of the granularity, ${granularity}`);
    return bytes;
  },
  (bytes) => bytes,
);
const granularityKind = enumerated("MemAllocationGranularity", ["Minimum", "Recommended"]);

function mappingAt(program: Program, address: number): [Block, Mapping] {
  const block = program.memory.find(address);
  check(block?.origin === "mapping", `Nothing is mapped at 0x${address.toString(16)}`);
  return [block, mappings.get(block)!];
}

/** The mappings that make up exactly this range. */
function mappingsIn(program: Program, address: number, bytes: number): [Block, Mapping][] {
  const found: [Block, Mapping][] = [];
  for (let next = address; next < address + bytes; next += found.at(-1)![0].bytes) {
    found.push(mappingAt(program, next));
    const [block] = found.at(-1)!;
    check(block.address === next && next + block.bytes <= address + bytes, "The range splits a mapping");
  }
  return found;
}

function map(program: Program, address: number, bytes: number, offset: number, handle: MemoryHandle): void {
  const holds = (at: number): AddressRange | undefined =>
    [...ranges.values()].find((range) => at >= range.address && at < range.address + range.bytes);
  for (let next = address; next < address + bytes; next = holds(next)!.address + holds(next)!.bytes) {
    check(holds(next), "The addresses have not been reserved");
  }
  check(address % granularity === 0 && !program.memory.intersects(address, bytes), "The addresses cannot be mapped");
  check(offset % granularity === 0 && offset + bytes <= handle.memory.bytes, "The memory is too small");
  const allocation = mapMemory(handle.device.context, address, bytes, handle.memory, offset);
  handle.retain();
  mappings.set(new Block(handle.device, "mapping", allocation), { handle, access: new Map() });
}

export const functions = {
  hipMemGetAllocationGranularity: api(
    { result: out(size), properties: input(properties), kind: granularityKind },
    (call, { program }) => {
      deviceAt(program, call.properties.location);
      call.result.set(granularity);
    },
  ),
  hipMemAddressReserve: api(
    { result: out(pointer), bytes: granules, alignment: size, wanted: pointer, flags: noFlags },
    ({ result, bytes, alignment, wanted }, { program }) => {
      check(alignment === 0 || Number.isInteger(Math.log2(alignment)), `${alignment} is no power of two`);
      const range = new AddressRange(program.host.process, bytes, alignment, wanted);
      ranges.set(range.address, range);
      result.set(range.address);
    },
  ),
  hipMemAddressFree: api({ address: pointer, bytes: size }, ({ address, bytes }, { program }) => {
    const range = ranges.get(address);
    check(range?.bytes === bytes, "That range has not been reserved");
    check(!program.memory.intersects(address, bytes), "Memory is still mapped there");
    ranges.delete(address);
    range.dispose();
  }),
  hipMemCreate: api(
    { result: out(handle), bytes: granules, properties: input(properties), flags: noFlags },
    (call, { program }) => {
      const { type, location, requestedHandleTypes: sharing } = call.properties;
      check(type === "Pinned", "The memory must be pinned");
      const device = deviceAt(program, location);
      if (sharing !== "None" && sharing !== "PosixFileDescriptor")
        throw unsupported("Memory is shared as a file descriptor");
      check(call.bytes <= device.freeBytes, `${call.bytes} bytes are more than are free`, "hipErrorOutOfMemory");
      call.result.set(new MemoryHandle(device, PhysicalMemory.create(call.bytes), sharing));
    },
  ),
  hipMemRelease: api({ handle }, ({ handle }) => handle.release()),
  hipMemMap: api(
    { address: pointer, bytes: granules, offset: size, handle, flags: noFlags },
    ({ address, bytes, offset, handle }, { program, callsDriver }) => {
      const isPart = offset > 0 || bytes < handle.memory.bytes;
      if (callsDriver && isPart) throw unsupported("As on NVIDIA's GPUs, memory can only be mapped whole");
      map(program, address, bytes, offset, handle);
    },
  ),
  hipMemUnmap: api({ address: pointer, bytes: granules }, ({ address, bytes }, { program }) =>
    after(mappingAt(program, address)[0].device.drain(), () => {
      for (const [block, { handle }] of mappingsIn(program, address, bytes)) {
        block.destroy();
        handle.release();
      }
    }),
  ),
  hipMemSetAccess: api(
    { address: pointer, bytes: granules, list: out(accessDescription), count: size },
    ({ address, bytes, list, count }, { program }) => {
      check(count > 0, "The list is empty");
      const grants = list.list(count).map(({ location, flags }) => [deviceAt(program, location), flags] as const);
      for (const [block, { access }] of mappingsIn(program, address, bytes)) {
        for (const [device, flags] of grants) access.set(device, flags);
        // The devices share one address space, so each has the most that any has been granted.
        const granted = new Set(access.values());
        protect(
          program.host.process,
          block,
          granted.has("ReadWrite") ? "readWrite" : granted.has("Read") ? "read" : "none",
        );
      }
    },
  ),
  hipMemGetAccess: api({ flags: out(size), location: input(location), address: pointer }, (call, { program }) => {
    const [, { access }] = mappingAt(program, call.address);
    call.flags.set(accessBits[access.get(deviceAt(program, call.location)) ?? "None"]);
  }),
  hipMemRetainAllocationHandle: api({ result: out(handle), address: pointer }, ({ result, address }, { program }) => {
    const [, { handle }] = mappingAt(program, address);
    handle.retain();
    result.set(handle);
  }),
  hipMemGetAllocationPropertiesFromHandle: api({ result: out(properties), handle }, ({ result, handle }) =>
    result.set({
      type: "Pinned",
      requestedHandleTypes: handle.sharing,
      location: { type: "Device", id: handle.device.ordinal },
    }),
  ),
  hipMemExportToShareableHandle: api(
    { result: nonNull(pointer), handle, type: shareableType, flags: noFlags },
    (call, { program }) => {
      check(call.type !== "None" && call.type === call.handle.sharing, "The memory was not made to be shared that way");
      int.write(call.result, call.handle.memory.share(program.host.process));
    },
  ),
  hipMemImportFromShareableHandle: api(
    { result: out(handle), file: pointer, type: shareableType },
    (call, { selectedDevice: device, program }) => {
      check(call.type === "PosixFileDescriptor" && call.file < 2 ** 31, "Memory is shared as a file descriptor");
      call.result.set(new MemoryHandle(device, PhysicalMemory.adopt(program.host.process, call.file), call.type));
    },
  ),
};
