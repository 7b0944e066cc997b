// Address ranges and the memory behind them, managed apart, for the CPU device of a C program.
//
// The memory is an anonymous file that the server keeps, so that the program has no descriptor to lose. The program opens
// it by way of /proc for as long as it takes to map it.
import { closeSync, constants, fstatSync, ftruncateSync, openSync } from "node:fs";
import type { ProgramProcess } from "../../backends/process-contract.js";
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

const openToClose = constants.O_RDWR | 0o2000000;

function succeeded(result: number, errno: number, what: string): number {
  if (result >= 0) return result;
  throw new HipError("hipErrorOutOfMemory", "memory", `The system refused ${what} (errno ${errno})`);
}

function map(
  program: ProgramProcess,
  what: string,
  address: number,
  bytes: number,
  flags: number,
  file = -1,
  offset = 0,
): number {
  const call = program.func("intptr_t mmap(uintptr_t, size_t, int, int, int, int64_t)");
  return succeeded(call(address, bytes, protections.none, flags, file, offset), program.errno, what);
}

function unmap(program: ProgramProcess, address: number, bytes: number): void {
  program.func("int munmap(uintptr_t, size_t)")(address, bytes);
}

/** Whether the program has every page of the range. */
export function isMapped(program: ProgramProcess, address: number, bytes: number): boolean {
  const lead = address % program.func("int getpagesize()")();
  // With no flags this writes nothing back, but it fails at a hole.
  return (
    address + bytes < 2 ** 48 &&
    program.func("int msync(uintptr_t, size_t, int)")(address - lead, bytes + lead, 0) === 0
  );
}

let createFile: ((name: string, flags: number) => number) | undefined;

/** Memory with no address. Mappings keep it, so it can be disposed at any time. */
export class PhysicalMemory {
  private constructor(
    /** The server's descriptor. */
    readonly file: number,
    readonly bytes: number,
  ) {}

  static create(bytes: number): PhysicalMemory {
    createFile ??= ffi().load(null).func("int memfd_create(const char*, uint32_t)");
    const file = succeeded(createFile("hipts", closeOnExec), ffi().errno(), formatBytes(bytes));
    ftruncateSync(file, bytes);
    return new PhysicalMemory(file, bytes);
  }

  /** The memory of the program's descriptor, which came from `share`, perhaps in another program. It keeps that. */
  static adopt(program: ProgramProcess, file: number): PhysicalMemory {
    try {
      const own = openSync(`/proc/${program.id}/fd/${file}`, "r+");
      return new PhysicalMemory(own, fstatSync(own).size);
    } catch (cause) {
      throw new HipError("hipErrorInvalidValue", "argument", `${file} is no descriptor of shared memory`, { cause });
    }
  }

  /** A new descriptor in the program, which it closes. */
  share(program: ProgramProcess, flags = constants.O_RDWR): number {
    const file = program.func("int openFile(const char*, int)")(`/proc/${process.pid}/fd/${this.file}`, flags);
    return succeeded(file, program.errno, "a file descriptor");
  }

  dispose(): void {
    closeSync(this.file);
  }
}

/** Addresses that nothing else will be given. Touching one that is not mapped is a fault. */
export class AddressRange {
  readonly address: number;

  /** It lies at `wanted` if that is free. */
  constructor(
    private readonly program: ProgramProcess,
    readonly bytes: number,
    alignment: number,
    wanted: number,
  ) {
    const slack = Math.max(alignment, granularity);
    const what = `${formatBytes(bytes)} of addresses`;
    this.address = map(program, what, wanted, bytes, reserved);
    if (this.address % slack === 0) return;
    unmap(program, this.address, bytes);
    const start = map(program, what, 0, bytes + slack, reserved);
    this.address = roundUp(start, slack);
    unmap(program, start, this.address - start);
    unmap(program, this.address + bytes, start + slack - this.address);
  }

  /** Nothing may be mapped. */
  dispose(): void {
    unmap(this.program, this.address, this.bytes);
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
  const { program } = context.backend;
  if (program === undefined) throw unsupported("Only a program's CPU device can map memory");
  const file = memory.share(program, openToClose);
  try {
    map(program, "a mapping", address, bytes, shared | fixed, file, offset);
  } finally {
    program.func("int close(int)")(file);
  }
  const resource = new Resource(context, () => {
    unlist();
    map(program, "to remove a mapping", address, bytes, reserved | fixed);
  });
  const allocation = { kind: "device", address, bytes, resource } as const;
  const unlist = context.allocations.add(allocation);
  return allocation;
}

export function protect(program: ProgramProcess, { address, bytes }: Allocation, protection: Protection): void {
  const result = program.func("int mprotect(uintptr_t, size_t, int)")(address, bytes, protections[protection]);
  succeeded(result, program.errno, "access to a mapping");
}
