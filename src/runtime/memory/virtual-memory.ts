// Address ranges and the memory behind them, managed apart, for the CPU device of a C program.
//
// The memory is an anonymous file that the server keeps, so that the program has no descriptor to lose. The program opens
// it by way of /proc for as long as it takes to map it.
import { closeSync, constants, fstatSync, ftruncateSync, openSync, statSync } from "node:fs";
import type { ProgramProcess } from "../../backends/process-contract.js";
import { HipError, unsupported } from "../../base/errors.js";
import { ffi, viewMemory } from "../../base/ffi.js";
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

export function pageBytesOf(program: ProgramProcess): number {
  return program.func("int getpagesize()")();
}

export function programOf({ backend }: Context): ProgramProcess {
  if (backend.program === undefined) throw unsupported("Only a program's CPU device can map memory");
  return backend.program;
}

/** Whether the program has every page of the range. */
export function isMapped(program: ProgramProcess, address: number, bytes: number): boolean {
  const lead = address % pageBytesOf(program);
  // With no flags this writes nothing back, but it fails at a hole.
  return (
    address + bytes < 2 ** 48 &&
    program.func("int msync(uintptr_t, size_t, int)")(address - lead, bytes + lead, 0) === 0
  );
}

/** The C library of the server itself. */
interface System {
  createFile(name: string, flags: number): number;
  map(address: number, bytes: number, protection: number, flags: number, file: number, offset: number): number;
  unmap(address: number, bytes: number): number;
}

let bound: System | undefined;

function system(): System {
  if (bound === undefined) {
    const library = ffi().load(null);
    bound = {
      createFile: library.func("int memfd_create(const char*, uint32_t)"),
      map: library.func("intptr_t mmap(uintptr_t, size_t, int, int, int, int64_t)"),
      unmap: library.func("int munmap(uintptr_t, size_t)"),
    };
  }
  return bound;
}

/** A file that some server has open. Linux lets only processes of the same user follow its link in /proc. */
export interface FilePlace {
  readonly process: number;
  readonly descriptor: number;
  /** Tells the file from a later one, since the numbers of processes and of descriptors are used again. */
  readonly inode: bigint;
}

function pathOf({ process, descriptor }: FilePlace): string {
  return `/proc/${process}/fd/${descriptor}`;
}

/** False once the file has been closed there, also by the death of the process, and for another user's file. */
export function isStillOpen(place: FilePlace): boolean {
  return anonymousInodeAt(pathOf(place)) === place.inode;
}

/** A path is looked at before it is opened, since opening something other than a plain file could block. */
function anonymousInodeAt(path: string): bigint | undefined {
  try {
    const status = statSync(path, { bigint: true });
    return status.isFile() && status.nlink === 0n ? status.ino : undefined;
  } catch {
    return undefined;
  }
}

/** Memory with no address. Mappings keep it, so it can be disposed at any time. */
export class PhysicalMemory {
  private constructor(
    /** The server's descriptor. */
    readonly file: number,
    readonly bytes: number,
  ) {}

  static create(bytes: number): PhysicalMemory {
    const file = succeeded(system().createFile("hipts", closeOnExec), ffi().errno(), formatBytes(bytes));
    ftruncateSync(file, bytes);
    return new PhysicalMemory(file, bytes);
  }

  /** The memory of the program's descriptor, which came from `share`, perhaps in another program. It keeps that. */
  static adopt(program: ProgramProcess, file: number): PhysicalMemory {
    const path = `/proc/${program.id}/fd/${file}`;
    const memory = anonymousInodeAt(path) === undefined ? undefined : PhysicalMemory.#openPath(path);
    if (memory) return memory;
    throw new HipError("hipErrorInvalidValue", "argument", `${file} is no descriptor of shared memory`);
  }

  /** The memory at another server's `place`. */
  static open(place: FilePlace): PhysicalMemory {
    const memory = isStillOpen(place) ? PhysicalMemory.#openPath(pathOf(place)) : undefined;
    if (memory?.place.inode === place.inode) return memory;
    memory?.dispose();
    const message = "What the handle names has been freed, or its process has ended or is another user's";
    throw new HipError("hipErrorInvalidHandle", "argument", message);
  }

  static #openPath(path: string): PhysicalMemory | undefined {
    try {
      const own = openSync(path, "r+");
      return new PhysicalMemory(own, fstatSync(own).size);
    } catch {
      return undefined;
    }
  }

  get place(): FilePlace {
    return { process: process.pid, descriptor: this.file, inode: fstatSync(this.file, { bigint: true }).ino };
  }

  /** Maps all of it in the server. */
  mapHere(): { readonly bytes: ArrayBuffer; unmap(): void } {
    const { map, unmap } = system();
    const address = succeeded(
      map(0, this.bytes, protections.readWrite, shared, this.file, 0),
      ffi().errno(),
      "a mapping",
    );
    return { bytes: viewMemory(address, this.bytes), unmap: () => void unmap(address, this.bytes) };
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

/** Lends the program a descriptor of the memory. */
function withDescriptor<Result>(
  program: ProgramProcess,
  memory: PhysicalMemory,
  use: (file: number) => Result,
): Result {
  const file = memory.share(program, openToClose);
  try {
    return use(file);
  } finally {
    program.func("int close(int)")(file);
  }
}

function listMapping(context: Context, address: number, bytes: number, remove: () => void): Allocation {
  const resource = new Resource(context, () => {
    unlist();
    remove();
  });
  const allocation = { kind: "device", address, bytes, resource } as const;
  const unlist = context.allocations.add(allocation);
  return allocation;
}

/** Maps memory into part of a range, with no access as yet. Releasing the resource unmaps it, at once. */
export function mapMemory(
  context: Context,
  address: number,
  bytes: number,
  memory: PhysicalMemory,
  offset: number,
): Allocation {
  const program = programOf(context);
  withDescriptor(program, memory, (file) => map(program, "a mapping", address, bytes, shared | fixed, file, offset));
  return listMapping(context, address, bytes, () =>
    map(program, "to remove a mapping", address, bytes, reserved | fixed),
  );
}

/** Maps any bytes of the memory for reading and writing, at a new address. Releasing the resource unmaps them. */
export function mapAnywhere(context: Context, memory: PhysicalMemory, offset: number, bytes: number): Allocation {
  const program = programOf(context);
  if (offset + bytes > memory.bytes) throw new HipError("hipErrorInvalidValue", "argument", "The memory is too small");
  const lead = offset % pageBytesOf(program);
  const pages = { bytes: lead + bytes, address: 0 };
  pages.address = withDescriptor(program, memory, (file) =>
    map(program, "a mapping", 0, pages.bytes, shared, file, offset - lead),
  );
  protect(program, pages, "readWrite");
  return listMapping(context, pages.address + lead, bytes, () => unmap(program, pages.address, pages.bytes));
}

/** Moves whole pages of the program's private memory into new memory, which is then mapped in their place. */
export function moveInto(program: ProgramProcess, address: number, bytes: number): PhysicalMemory {
  const memory = PhysicalMemory.create(bytes);
  const move = program.func("bool hipts_move_to_file(uintptr_t, size_t, int)");
  try {
    withDescriptor(program, memory, (file) =>
      succeeded(move(address, bytes, file) - 1, program.errno, "shared memory"),
    );
    return memory;
  } catch (error) {
    memory.dispose();
    throw error;
  }
}

export function protect(
  program: ProgramProcess,
  { address, bytes }: Pick<Allocation, "address" | "bytes">,
  protection: Protection,
): void {
  const result = program.func("int mprotect(uintptr_t, size_t, int)")(address, bytes, protections[protection]);
  succeeded(result, program.errno, "access to a mapping");
}
