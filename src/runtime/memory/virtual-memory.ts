// Address ranges and the memory behind them, managed apart, for a device that is the host.
import { closeSync, fstatSync, ftruncateSync } from "node:fs";
import { HipError, unsupported } from "../../base/errors.js";
import { ffi } from "../../base/ffi.js";
import { formatBytes, roundUp } from "../../base/numbers.js";
import type { Context } from "../context.js";
import { Resource } from "../queue/resource.js";
import type { Allocation } from "./allocations.js";

/** Every size, offset and address is a multiple of this, which is one of every page size. */
export const granularity = 64 * 1024;

export type Protection = "none" | "read" | "readWrite";

const protections = { none: 0, read: 1, readWrite: 3 } as const;
const [shared, reserved, fixed, closeOnExec] = [0x1, 0x4022, 0x10, 0x1];

interface System {
  map(address: number, bytes: number, protection: number, flags: number, file: number, offset: number): number;
  unmap(address: number, bytes: number): number;
  protect(address: number, bytes: number, protection: number): number;
  flush(address: number, bytes: number, flags: number): number;
  pageBytes(): number;
  createFile(name: string, flags: number): number;
  duplicate(file: number): number;
}

let bound: System | undefined;

function system(): System {
  if (bound === undefined) {
    const library = ffi().load(null);
    bound = {
      map: library.func("intptr_t mmap(uintptr_t, size_t, int, int, int, int64_t)"),
      unmap: library.func("int munmap(uintptr_t, size_t)"),
      protect: library.func("int mprotect(uintptr_t, size_t, int)"),
      flush: library.func("int msync(uintptr_t, size_t, int)"),
      pageBytes: library.func("int getpagesize()"),
      createFile: library.func("int memfd_create(const char*, uint32_t)"),
      duplicate: library.func("int dup(int)"),
    };
  }
  return bound;
}

function succeeded(result: number, what: string): number {
  if (result >= 0) return result;
  throw new HipError("hipErrorOutOfMemory", "memory", `The system refused ${what} (errno ${ffi().errno()})`);
}

/** Whether the process has every page of the range. */
export function isMapped(address: number, bytes: number): boolean {
  const lead = address % system().pageBytes();
  // With no flags this writes nothing back, but it fails at a hole.
  return address + bytes < 2 ** 48 && system().flush(address - lead, bytes + lead, 0) === 0;
}

/** Memory with no address. Mappings keep it, so it can be disposed at any time. */
export class PhysicalMemory {
  private constructor(
    readonly file: number,
    readonly bytes: number,
  ) {}

  static create(bytes: number): PhysicalMemory {
    const file = succeeded(system().createFile("hipts", closeOnExec), formatBytes(bytes));
    ftruncateSync(file, bytes);
    return new PhysicalMemory(file, bytes);
  }

  /** The memory of a descriptor from `share`, perhaps in another process. The caller keeps the descriptor. */
  static adopt(file: number): PhysicalMemory {
    const own = system().duplicate(file);
    if (own < 0) throw new HipError("hipErrorInvalidValue", "argument", `${file} is no open file descriptor`);
    return new PhysicalMemory(own, fstatSync(own).size);
  }

  /** A new file descriptor, which the caller closes. */
  share(): number {
    return succeeded(system().duplicate(this.file), "a file descriptor");
  }

  dispose(): void {
    closeSync(this.file);
  }
}

/** Addresses that nothing else will be given. Touching one that is not mapped is a fault. */
export class AddressRange {
  readonly address: number;
  readonly bytes: number;

  /** It lies at `wanted` if that is free. */
  constructor(bytes: number, alignment: number, wanted: number) {
    const { map, unmap } = system();
    const slack = Math.max(alignment, granularity);
    const reserve = (at: number, length: number): number =>
      succeeded(map(at, length, protections.none, reserved, -1, 0), `${formatBytes(bytes)} of addresses`);
    this.bytes = bytes;
    this.address = reserve(wanted, bytes);
    if (this.address % slack === 0) return;
    unmap(this.address, bytes);
    const start = reserve(0, bytes + slack);
    this.address = roundUp(start, slack);
    unmap(start, this.address - start);
    unmap(this.address + bytes, start + slack - this.address);
  }

  /** Nothing may be mapped. */
  dispose(): void {
    system().unmap(this.address, this.bytes);
  }
}

/** Maps memory into part of a range, with no access as yet. Releasing the resource unmaps it, at once. */
export function mapMemory(
  context: Context,
  address: number,
  bytes: number,
  memory: PhysicalMemory,
  offset: number,
): Allocation {
  if (!context.backend.isHost) throw unsupported("Only the CPU device can map memory");
  const { map } = system();
  succeeded(map(address, bytes, protections.none, shared | fixed, memory.file, offset), "a mapping");
  const resource = new Resource(context, () => {
    unlist();
    map(address, bytes, protections.none, reserved | fixed, -1, 0);
  });
  const allocation = { kind: "device", address, bytes, resource } as const;
  const unlist = context.allocations.add(allocation);
  return allocation;
}

export function protect({ address, bytes }: Allocation, protection: Protection): void {
  succeeded(system().protect(address, bytes, protections[protection]), "access to a mapping");
}
