// Sharing allocations, pools and events between processes.
import type { HipErrorCode } from "../../base/errors.js";
import { SharedEvent } from "../../runtime/memory/shared-event.js";
import { exportAllocation, importAllocation } from "../../runtime/memory/sharing.js";
import { PhysicalMemory } from "../../runtime/memory/virtual-memory.js";
import {
  type CType,
  input,
  int,
  noFlags,
  nonNull,
  out,
  pointer,
  size,
  struct,
  uint,
  uint64,
  type ValueOf,
  type Written,
} from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { destroyWhenIdle } from "./memory.js";
import type { Device } from "./state/device.js";
import { handleOf } from "./state/handles.js";
import { Block, type Origin } from "./state/memory.js";
import { StreamPool } from "./state/pools.js";
import { Event } from "./state/stream.js";
import { event, pool, shareableType } from "./types.js";

const contents = struct({
  kind: size,
  file: struct({ process: uint, descriptor: uint, inode: uint64 }),
  offset: size,
  bytes: size,
  /** Tells an allocation from a later one in the same place. */
  blockId: size,
  /** The inode of the file that stands for the allocation's pool. */
  pool: uint64,
  unused: size,
});
type Handle = ValueOf<typeof contents>;

/** The vendors declare each kind of handle as 64 opaque bytes. These tags tell the kinds apart, and from other bytes. */
const kinds = { memory: 0x6d656d_6970, event: 0x657674_6970, pooled: 0x6c6f70_6970 } as const;

function handleType(kind: keyof typeof kinds, code?: HipErrorCode): CType<Handle> {
  return {
    size: contents.size,
    alignment: 1,
    read(address: number): Handle {
      const handle = contents.read(address);
      check(handle.kind === kinds[kind], "The handle was not made by the matching call", code);
      return handle;
    },
    write: (address, handle) => contents.write(address, { ...handle, kind: kinds[kind] }),
  };
}

const memoryHandle = handleType("memory");
const eventHandle = handleType("event", "hipErrorMapFailed");
const pooledHandle = handleType("pooled");
const lazilyEnablesPeers = 1;

function exportBlock(block: Block): Written<Handle> {
  return { ...exportAllocation(block.device.context, block), blockId: block.id };
}

interface Import {
  readonly block: Block;
  openings: number;
}

/** By device and handle, since opening a handle again gives the same address. */
const imports = new Map<string, Import>();

function importOf(device: Device, origin: Origin, handle: Handle): Import {
  const { program } = device;
  for (const [key, { block }] of imports) if (program.memory.find(block.address) !== block) imports.delete(key);
  const key = [device.ordinal, handle.file.inode, handle.blockId].join();
  const found = imports.get(key) ?? {
    block: new Block(device, origin, importAllocation(device.context, handle)),
    openings: 0,
  };
  imports.set(key, found);
  return found;
}

function checkForeign({ file }: Handle): void {
  check(file.process !== process.pid, "A handle is for other processes", "hipErrorInvalidContext");
}

export const functions = {
  hipIpcGetMemHandle: api({ result: out(memoryHandle), address: pointer }, ({ result, address }, { program }) => {
    const block = program.memory.find(address);
    check(block?.origin === "device", "Only memory from hipMalloc has such a handle");
    result.set(exportBlock(block));
  }),
  hipIpcOpenMemHandle: api({ result: out(pointer), handle: memoryHandle, flags: uint }, (call, thread) => {
    const { result, handle, flags } = call;
    check(flags === lazilyEnablesPeers || (flags === 0 && thread.followsHip), `The flags ${flags} are not allowed`);
    checkForeign(handle);
    const opened = importOf(thread.device, "imported", handle);
    opened.openings++;
    result.set(opened.block.address);
  }),
  hipIpcCloseMemHandle: api({ address: pointer }, ({ address }, thread) => {
    const block = thread.program.memory.find(address);
    const opened = [...imports.values()].find((each) => each.block === block);
    check(opened && block?.origin === "imported" && block.address === address, "No handle has been opened there");
    if (opened.openings === 1) return destroyWhenIdle(thread, block);
    return void opened.openings--;
  }),

  hipIpcGetEventHandle: api({ result: out(eventHandle), event: handleOf(Event) }, ({ result, event: { point } }) => {
    const isOwn = point instanceof SharedEvent && !point.isImported;
    check(isOwn, "The event was not made here for other processes", "hipErrorInvalidHandle");
    result.set({ file: point.place });
  }),
  hipIpcOpenEventHandle: api({ result: out(event), handle: eventHandle }, ({ result, handle }, { device }) => {
    checkForeign(handle);
    result.set(new Event(device, new SharedEvent(device.context, handle.file)));
  }),

  hipMemPoolExportToShareableHandle: api(
    { result: nonNull(pointer), pool, type: shareableType, flags: noFlags },
    ({ result, pool, type }, { program }) => {
      check(type === "PosixFileDescriptor" && pool.isShareable, "The pool was not made to be shared that way");
      int.write(result, pool.export().share(program.host.process));
    },
  ),
  hipMemPoolImportFromShareableHandle: api(
    { result: out(pool), file: nonNull(pointer), type: shareableType, flags: noFlags },
    ({ result, file, type }, { program, selectedDevice }) => {
      check(type === "PosixFileDescriptor", "A pool is shared as a file descriptor");
      const token = PhysicalMemory.adopt(program.host.process, file);
      const { inode } = token.place;
      token.dispose();
      check(token.bytes === 0, `${file} is no descriptor of a pool`);
      result.set(new StreamPool(selectedDevice, { importedAs: inode }));
    },
  ),
  hipMemPoolExportPointer: api({ result: out(pooledHandle), address: pointer }, ({ result, address }, { program }) => {
    const block = program.memory.find(address);
    const exportedAs = block?.details.pool?.exportedAs;
    check(block?.address === address && exportedAs, "It is no allocation of a pool that has been exported");
    result.set({ ...exportBlock(block), pool: exportedAs });
  }),
  hipMemPoolImportPointer: api({ result: out(pointer), pool, handle: input(pooledHandle) }, (call) => {
    check(call.pool.importedAs === call.handle.pool, "The allocation is not of the pool that this was imported from");
    call.result.set(importOf(call.pool.device, "pool", call.handle).block.address);
  }),
};
