// Operations among the processes that `mpirun` has started, each with a device of its own.
import { DeviceBuffer } from "../api/buffer.js";
import { Device } from "../api/device.js";
import type { ElementType } from "../api/element-type.js";
import { checkSameDevice, type OnStream } from "../api/stream.js";
import type { ScalarName } from "../base/elements.js";
import { disposed, invalidValue, mismatch } from "../base/errors.js";
import { once } from "../base/once.js";
import { checkChoice, checkCount } from "../base/options.js";
import { clearInterval, setInterval } from "../base/timers.js";
import { operations } from "../libraries/collectives/algorithms.js";
import { newCliqueId, Communicator as Rank } from "../libraries/collectives/communicator.js";
import { Mpi, patience } from "../libraries/collectives/mpi.js";
import { ownProcess } from "../libraries/collectives/own-process.js";
import { type Collective, type Transport, transportOf } from "../libraries/collectives/transport.js";
import { NcclTransport } from "../libraries/vendor/nccl.js";
import type { Context } from "../runtime/context.js";
import { type Access, Resource } from "../runtime/queue/resource.js";
import { addressIn, Call, type IntoOptions } from "./call.js";
import { TransferGroups } from "./transfer-groups.js";

export type ReduceOperator = "sum" | "product" | "min" | "max" | "average";
/** NCCL has no integers of 16 bits. */
export type ReducibleType = Exclude<ScalarName, "i16" | "u16">;

/** How often a rank looks for a failure of its own, of which the others must be told. */
const watchMilliseconds = 200;

const startedMpi = once(async () => {
  const mpi = Mpi.find(ownProcess);
  await mpi?.start();
  return mpi;
});

/** The processes open their communicators in the same order, so this count tells them apart. */
let opened = 0;

async function join(context: Context, serial: number): Promise<Transport> {
  const mpi = await startedMpi();
  const seat = { context, mpi, signal: new AbortController().signal, checkHealth: (): void => context.checkUsable() };
  if (mpi === undefined) return transportOf(await Rank.join(newCliqueId(mpi), 1, 0, seat));
  const { process: rank, size, world } = mpi;
  if (context.backend.isHost) return transportOf(await Rank.join({ maker: 0, process: 0, serial }, size, rank, seat));

  const others = Array.from({ length: size - 1 }, (_, index) => index + 1);
  const share = async (bytes: Uint8Array): Promise<void> => {
    const [tag, signal] = [nameTags + serial, AbortSignal.timeout(patience().joining)];
    if (rank === 0) await world.send(others, tag, [...bytes], signal);
    else bytes.set(await world.receive(0, tag, bytes.length, signal));
  };
  return NcclTransport.join(context, { rank, size, share });
}

/** The MPI tags by which NCCL's name for a communicator is sent. They lie above those of src/libraries/collectives. */
const nameTags = 520_000;

/**
 * Joins all the processes that `mpirun` or a batch scheduler has started, each of which makes this call with a device of
 * the same kind. In a process that was started otherwise, the communicator has one rank.
 */
export async function openCommunicator(device: Device): Promise<Communicator> {
  if (!(device instanceof Device)) throw invalidValue("openCommunicator()", "a Device", device);
  const { context } = device.defaultStream.queue;
  return new Communicator(context, await join(context, ++opened));
}

/**
 * Each operation is queued, and returns at once. All ranks must queue the same collectives in the same order, with the
 * same types and lengths. A communicator's operations run in that order, even on different streams.
 */
export class Communicator {
  /** This process's number, from 0. */
  readonly rank: number;
  readonly size: number;
  readonly #context: Context;
  readonly #transport: Transport;
  /**
   * Every operation reads and writes a resource that stands for the communicator's health. So once one has failed, as
   * when its input was poisoned, all later ones do, and none can be matched with another rank's earlier one.
   */
  readonly #accesses: readonly Access[];
  readonly #groups: TransferGroups;
  readonly #stopWatching: () => void;
  #closing: Promise<void> | undefined = undefined;

  /** @internal */
  constructor(context: Context, transport: Transport) {
    this.rank = transport.rank;
    this.size = transport.size;
    this.#context = context;
    this.#transport = transport;
    const health = new Resource(context, () => {});
    this.#accesses = [transport.turn, health.access("read"), health.access("modify")];
    this.#groups = new TransferGroups(transport, this.#accesses);
    const tellOfFailure = (): void => {
      for (const { failure } of health.poison ?? []) transport.fail(failure.error);
    };
    const watch = setInterval(tellOfFailure, watchMilliseconds).unref();
    this.#stopWatching = context.own(() => clearInterval(watch));
  }

  /** Combines the ranks' buffers element by element, and gives every rank the result: in place, or in `into`. */
  allReduce<T extends ReducibleType>(
    buffer: DeviceBuffer<T>,
    operator: ReduceOperator = "sum",
    options?: IntoOptions<NoInfer<T>>,
  ): DeviceBuffer<T> {
    const call = this.#call("allReduce", buffer, options, ["stream", "into"]);
    const reduction = reductionOf(call, buffer, operator, true);
    const result = call.output(buffer.type, buffer.length, options?.into ?? buffer);
    return this.#queue(call, result, {
      kind: "allReduce",
      ...reduction,
      ...buffersOf(buffer, result),
      count: result.length,
    });
  }

  /** As `allReduce`, but the result is cut into equal parts, and each rank gets only the part with its number. */
  reduceScatter<T extends ReducibleType>(
    buffer: DeviceBuffer<T>,
    operator: ReduceOperator = "sum",
    options?: IntoOptions<NoInfer<T>>,
  ): DeviceBuffer<T> {
    const call = this.#call("reduceScatter", buffer, options, ["stream", "into"]);
    const reduction = reductionOf(call, buffer, operator, false);
    if (buffer.length % this.size !== 0)
      throw mismatch(call.subject, `a length that the ${this.size} ranks divide`, `${buffer.length}`);
    const result = call.output(buffer.type, buffer.length / this.size, options?.into);
    return this.#queue(call, result, {
      kind: "reduceScatter",
      ...reduction,
      ...buffersOf(buffer, result),
      count: result.length,
    });
  }

  /** Gives every rank all the ranks' buffers, one after another. */
  allGather<T extends ElementType>(buffer: DeviceBuffer<T>, options?: IntoOptions<NoInfer<T>>): DeviceBuffer<T> {
    const call = this.#call("allGather", buffer, options, ["stream", "into"]);
    call.input("buffer", buffer);
    const result = call.output(buffer.type, buffer.length * this.size, options?.into);
    return this.#queue(call, result, { kind: "allGather", ...buffersOf(buffer, result), bytes: buffer.byteLength });
  }

  /** Gives every rank's buffer the contents of that of the rank `root`. */
  broadcast(buffer: DeviceBuffer, root = 0, options?: OnStream): void {
    const call = this.#call("broadcast", buffer, options, ["stream"]);
    if (checkCount(call.about("root"), root, this.size - 1) === this.rank) call.input("buffer", buffer);
    else call.changed("buffer", buffer, "overwrite");
    this.#queue(call, buffer, { kind: "broadcast", ...buffersOf(buffer, buffer), bytes: buffer.byteLength, root });
  }

  /**
   * The rank `to` must receive as many bytes. Sends and receives that are queued one right after another run side by
   * side, so every rank may send first.
   */
  send(buffer: DeviceBuffer, to: number, options?: OnStream): void {
    this.#transfer(this.#call("send", buffer, options, ["stream"]), buffer, to, true);
  }

  receive(buffer: DeviceBuffer, from: number, options?: OnStream): void {
    this.#transfer(this.#call("receive", buffer, options, ["stream"]), buffer, from, false);
  }

  /** Lets its queued operations finish. A rank that still waits for this one then gets an error. */
  dispose(): Promise<void> {
    this.#closing ??= this.#transport.close().finally(() => this.#context.cleanUpNow(this.#stopWatching));
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #call(name: string, buffer: unknown, options: OnStream | undefined, keys: readonly string[]): Call {
    const subject = `communicator.${name}()`;
    if (this.#closing !== undefined) throw disposed("The communicator");
    if (!(buffer instanceof DeviceBuffer)) throw invalidValue(subject, "a DeviceBuffer", buffer);
    checkSameDevice(subject, "a buffer", buffer.context, this.#context);
    return new Call(subject, buffer, options, keys);
  }

  #queue<Result extends DeviceBuffer>(call: Call, result: Result, job: Collective): Result {
    if (result.length > 0) this.#transport.planCollective(call.plan, job);
    call.finish(...this.#accesses);
    return result;
  }

  #transfer(call: Call, buffer: DeviceBuffer, peer: number, isSend: boolean): void {
    checkCount(call.about(isSend ? "to" : "from"), peer, this.size - 1);
    const transfer = { isSend, peer, address: addressIn(buffer), bytes: buffer.byteLength };
    this.#groups.add(call.queue, transfer, buffer.access(isSend ? "read" : "overwrite"));
  }
}

function buffersOf(input: DeviceBuffer, output: DeviceBuffer): { input: number; output: number } {
  return { input: addressIn(input), output: addressIn(output) };
}

function reductionOf(
  call: Call,
  buffer: DeviceBuffer,
  operator: unknown,
  mayBeInPlace: boolean,
): { type: ScalarName; operation: ReduceOperator } {
  const { type } = call.numbers("buffer", buffer, mayBeInPlace);
  if (type === "i16" || type === "u16") throw mismatch(call.subject, "a type that NCCL can reduce", `"${type}"`);
  return { type, operation: checkChoice(call.about("operator"), operator, operations) };
}
