// A device's hostcall channel and heap. Each is reserved when the first module that needs it is loaded.

import type { MemoryKind } from "../../backends/contract.js";
import type { SharedMemory } from "../../backends/process-contract.js";
import { HipError } from "../../base/errors.js";
import { viewMemory } from "../../base/ffi.js";
import { formatBytes, roundUp } from "../../base/numbers.js";
import { firstAtThreadEnd, raiseFlagHook } from "../../base/thread-end.js";
import { clearInterval, setInterval } from "../../base/timers.js";
import type { GlobalVariable } from "../../codeobject/signature.js";
import { Channel } from "../../hostcall/channel.js";
import { channelLayout, channelPointers, heldBy, maxSlots, tagCount, taggedSlots } from "../../hostcall/protocol.js";
import { Server } from "../../hostcall/server.js";
import type { Cleanup, Context } from "../context.js";
import type { LoadedModule } from "../launch/module.js";
import { runDirectly } from "../memory/staging.js";

const granuleBytes = 16;
/** Places in the heap are counted in 32 bits, with room to go round once. */
export const maxHeapBytes = 2 ** 30 * granuleBytes;
const defaultHeapBytes = 32 * 2 ** 20;
/** Callers are numbered below 2^30. */
const moduleNumbers = 2 ** 30 / tagCount;

/** A module's part of the channel. */
export interface ChannelLink {
  readonly resources: HostcallResources;
  readonly server: Server;
  /** The number of the caller with tag 0. */
  readonly firstCaller: number;
  /** By tag. */
  readonly stopWords: Int32Array;
}

interface ChannelMemory {
  readonly server: Server;
  readonly hostAddress: number;
  readonly deviceAddress: number;
}

interface Reserved {
  readonly address: number;
  readonly free: Cleanup;
}

interface HeapMemory {
  /** The contents of each module's variable. */
  readonly link: BigUint64Array;
  readonly free: Cleanup;
}

const resources = new WeakMap<Context, HostcallResources>();
const openChannels = new Set<Channel>();

function abortChannels(): void {
  for (const channel of openChannels) channel.abort();
}

/** A driver waits for its kernels when this thread ends, and nothing will serve them. Returns what cancels this. */
function abortAtEnd(channel: Channel, abortWordAddress: number): Cleanup {
  if (openChannels.size === 0) process.on("exit", abortChannels);
  openChannels.add(channel);
  const cancelHook = firstAtThreadEnd(raiseFlagHook(), abortWordAddress);
  return () => {
    cancelHook();
    openChannels.delete(channel);
    if (openChannels.size === 0) process.off("exit", abortChannels);
  };
}

export function resourcesOf(context: Context): HostcallResources {
  if (!resources.has(context)) resources.set(context, new HostcallResources(context));
  return resources.get(context)!;
}

export class HostcallResources {
  readonly context: Context;
  heapBytes = defaultHeapBytes;
  /** Read when the channel is made. */
  slots: number;
  /** Set once disposal has given up on a handler. */
  abandonment: HipError | undefined = undefined;
  #channel: Promise<ChannelMemory> | undefined = undefined;
  #heap: Promise<HeapMemory> | undefined = undefined;
  #occupancy: Int32Array | undefined = undefined;
  readonly #heapVariables = new Set<number>();
  #modules = 0;

  constructor(context: Context) {
    const { multiprocessors, maxThreadsPerMultiprocessor, warpSize } = context.properties;
    // The CPU device's residency is for each launch, so there a handler's own launch needs slots as well.
    const launches = context.backend.isHost ? 2 : 1;
    this.context = context;
    this.slots = Math.min(launches * multiprocessors * Math.ceil(maxThreadsPerMultiprocessor / warpSize), maxSlots);
  }

  async linkChannel(module: LoadedModule, variable: GlobalVariable): Promise<ChannelLink> {
    this.#channel ??= this.#makeChannel().catch((error) => {
      this.#channel = undefined;
      throw error;
    });
    const { server, hostAddress, deviceAddress } = await this.#channel;
    const { host, device, slots } = server.channel.layout;
    const stops = this.#reserveViewed("host", 4 * tagCount, "a module's hostcalls");
    module.onUnload(() => this.context.cleanUpLater(stops.free));
    const stopWords = new Int32Array(viewMemory(stops.address, 4 * tagCount)).fill(0);
    const firstCaller = (this.#modules++ % moduleNumbers) * tagCount;
    const addresses = channelPointers.map((name) => {
      if (name === "stops") return stops.address;
      return name === "counters" || name === "occupancy"
        ? deviceAddress + 4 * device[name]
        : hostAddress + 4 * host[name];
    });
    const link = [...addresses.map(BigInt), BigInt(slots) | (BigInt(firstCaller) << 32n)];
    const { address, bytes } = module.global(variable);
    if (bytes > 8 * link.length) link.push(BigInt(taggedSlots) | (1n << 32n));
    await this.#write(address, BigUint64Array.from(link));
    return { resources: this, server, firstCaller, stopWords };
  }

  async linkHeap(module: LoadedModule, variable: GlobalVariable): Promise<void> {
    const { address } = module.global(variable);
    this.#heap ??= this.#makeHeap(this.heapBytes).catch((error) => {
      this.#heap = undefined;
      throw error;
    });
    this.#heapVariables.add(address);
    module.onUnload(() => this.#heapVariables.delete(address));
    await this.#write(address, (await this.#heap).link);
  }

  /** Replaces the heap, with all that it holds. No kernel that uses it may be in flight. */
  async resizeHeap(bytes: number): Promise<void> {
    const old = await this.#heap;
    if (old !== undefined && bytes !== this.heapBytes) {
      const heap = await this.#makeHeap(bytes);
      this.#heap = Promise.resolve(heap);
      await Promise.all(Array.from(this.#heapVariables, (address) => this.#write(address, heap.link)));
      this.context.cleanUpLater(old.free);
    }
    this.heapBytes = bytes;
  }

  /** Frees the slots of threads that the CPU device dropped when their launch failed. */
  reclaimSlots(caller: number): void {
    const occupancy = this.#occupancy ?? new Int32Array(0);
    const held = heldBy(caller);
    for (let slot = occupancy.indexOf(held); slot >= 0; slot = occupancy.indexOf(held, slot + 1)) {
      Atomics.store(occupancy, slot, 0);
    }
  }

  async #makeChannel(): Promise<ChannelMemory> {
    const { context } = this;
    const layout = channelLayout(this.slots, context.properties.warpSize);
    const hostAddress = this.#reserveViewed("host", 4 * layout.host.end, "the hostcall channel").address;
    const deviceAddress = this.#reserveViewed("device", 4 * layout.device.end, "the hostcall channel").address;
    const channel = new Channel(viewMemory(hostAddress, 4 * layout.host.end), layout);
    if (context.backend.isHost) {
      this.#occupancy = new Int32Array(viewMemory(deviceAddress + 4 * layout.device.occupancy, 4 * layout.slots));
    } else {
      context.own(abortAtEnd(channel, hostAddress + 4 * layout.host.abortWord));
    }
    await this.#clear(deviceAddress, layout.device.end);
    const server = new Server(channel, () => context.backend.wakePollers?.());
    context.closingListeners.add(() => this.#watchForSilence(server));
    return { server, hostAddress, deviceAddress };
  }

  /** The heap's memory is two counters, each on a cache line of its own, then its bits, and then its granules. */
  async #makeHeap(bytes: number): Promise<HeapMemory> {
    const granules = roundUp(Math.max(bytes, 1) / granuleBytes, 32);
    const controlBytes = roundUp(256 + granules / 8, 256);
    const { address, free } = this.#reserve("device", controlBytes + granules * granuleBytes, "the heap of malloc");
    await this.#clear(address, controlBytes / 4);
    return {
      link: BigUint64Array.from([address + controlBytes, address + 256, address, address + 128, granules], BigInt),
      free,
    };
  }

  /** Disposal lets work finish, but does not wait for ever for a handler that never answers. */
  #watchForSilence(server: Server): void {
    const silenceMilliseconds = 1000;
    const answersOf = (): Map<object, number> =>
      new Map(Array.from(server.launches.values(), (each) => [each, each.answers]));
    let before = answersOf();
    const timer = setInterval(() => {
      for (const launch of server.launches.values()) {
        if (launch.awaitedHandlers === 0 || before.get(launch) !== launch.answers) continue;
        const { kernel } = launch.owner;
        const message = `The device was disposed while ${kernel} waited for a handler that did not answer`;
        this.abandonment ??= new HipError("hipErrorLaunchFailure", "aborted", message, { kernel });
        launch.fail(this.abandonment);
      }
      before = answersOf();
    }, silenceMilliseconds).unref();
    this.context.own(() => clearInterval(timer));
  }

  /** Apart from the pool, since this memory is not the user's to count or to reach. */
  #reserve(kind: MemoryKind, bytes: number, purpose: string, shared?: SharedMemory): Reserved {
    const { context } = this;
    context.checkUsable();
    const address = shared ? shared.allocate(bytes) : context.backend.allocate(kind, bytes);
    if (address === 0) {
      throw new HipError("hipErrorOutOfMemory", "memory", `There is no memory for ${purpose} (${formatBytes(bytes)})`);
    }
    const free = (): void => (shared ? shared.free(address) : context.backend.free(kind, address, bytes));
    return { address, free: context.own(free) };
  }

  /** As `#reserve`, for memory that this process reads and writes while kernels do. */
  #reserveViewed(kind: MemoryKind, bytes: number, purpose: string): Reserved {
    return this.#reserve(kind, bytes, purpose, this.context.backend.sharedMemory);
  }

  #clear(to: number, words: number): Promise<void> {
    return runDirectly(this.context, {
      kind: "fill",
      to,
      pattern: 0,
      patternBytes: 4,
      count: words,
      rows: 1,
      pitch: 4 * words,
    });
  }

  async #write(to: number, contents: BigUint64Array): Promise<void> {
    const bytes = contents.byteLength;
    const staging = this.context.pool.allocate("host", bytes);
    try {
      const { program } = this.context.backend;
      if (program) program.write(staging.address, new Uint8Array(contents.buffer));
      else new BigUint64Array(viewMemory(staging.address, bytes)).set(contents);
      await runDirectly(this.context, { kind: "copy", to, from: staging.address, bytes });
    } finally {
      staging.resource.release();
    }
  }
}
