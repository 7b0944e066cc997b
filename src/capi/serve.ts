// Makes this process the server of a program, whose C calls it then runs on the CPU device until the program ends.
import { readdirSync, readlinkSync } from "node:fs";
import { getSystemErrorName } from "node:util";
import { HipError } from "../base/errors.js";
import { ffi } from "../base/ffi.js";
import { scratchPrefix } from "../compiler/scratch.js";
import { Channel } from "./bridge/channel.js";
import { openSharedMemory } from "./bridge/jobs.js";
import { loadNativeServer, type NativeServer } from "./bridge/native.js";
import { ConnectedProgram } from "./bridge/program-process.js";
import { type DeviceChoice, Session } from "./session.js";

export type { DeviceChoice };

function serve(native: NativeServer, address: number, libraryFolder: string, choice?: DeviceChoice): void {
  openSharedMemory(address, native);
  const program = new ConnectedProgram(libraryFolder);
  new Channel(native, program, new Session(program, native.withdrawPermits, choice));
}

/** Serves the program that has started this process. */
export function serveParent(libraryFolder: string): void {
  const native = loadNativeServer(libraryFolder);
  const address = native.attach(scratchPrefix());
  // The program learns why from the memory, and tries another address.
  if (address === 0) process.exit(1);
  serve(native, address, libraryFolder);
}

export interface Launch {
  /** The first is the executable's path. */
  readonly argv: readonly string[];
  /** As `runtimeLibraries` gave it when the program was linked. */
  readonly libraryFolder: string;
  readonly choice: DeviceChoice;
  /** The path of llvm-symbolizer, for when host code crashes. */
  readonly symbolizer: string;
}

/** Starts a program and serves it. This process then passes signals on to it, and ends as it does. */
export function launchAndServe({ argv, libraryFolder, choice, symbolizer }: Launch): void {
  const descriptors = Int32Array.from(inheritedDescriptors());
  const native = loadNativeServer(libraryFolder);
  const address = native.offer(scratchPrefix());
  const failure =
    address === 0 ? ffi().errno() : native.launch([...argv, null], descriptors, descriptors.length, symbolizer);
  if (failure !== 0) {
    const message = `The system refused to start the program: ${getSystemErrorName(-failure)}`;
    throw new HipError("hipErrorOperatingSystem", "limit", message);
  }
  serve(native, address, libraryFolder, choice);
}

/** Node marks these to be closed in its children. Its own are anonymous, or pipes of which it holds both ends. */
function inheritedDescriptors(): number[] {
  const targets = new Map<number, string>();
  for (const name of readdirSync("/proc/self/fd")) {
    try {
      targets.set(Number(name), readlinkSync(`/proc/self/fd/${name}`));
    } catch {
      // That was the descriptor of the listing itself.
    }
  }
  const standard = [0, 1, 2].map((descriptor) => targets.get(descriptor));
  const isOwnPipe = (target: string): boolean =>
    target.startsWith("pipe:") && [...targets.values()].filter((each) => each === target).length > 1;
  const isInherited = (target: string): boolean =>
    standard.includes(target) || !(target.startsWith("anon_inode:") || isOwnPipe(target));
  return [...targets].flatMap(([descriptor, target]) => (isInherited(target) ? descriptor : []));
}
