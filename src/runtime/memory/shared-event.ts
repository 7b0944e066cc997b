// An event that the servers of several programs record and wait for, through a small file that they all map.
//
// Each recording takes the next ticket, and writes who made it in that ticket's entry of a ring. When its queue gets
// there, it clears the entry. Whoever waits takes the latest ticket and polls its entry. The entry names the recorder's
// descriptor of the file, so a waiter can tell when the recorder has died and will never clear it.
import { setTimeout } from "node:timers/promises";
import { HipError } from "../../base/errors.js";
import type { Context } from "../context.js";
import { QueueEvent } from "../queue/event.js";
import type { Queue } from "../queue/queue.js";
import { noAccesses, Resource } from "../queue/resource.js";
import type { Work } from "../queue/work.js";
import { type FilePlace, isStillOpen, PhysicalMemory } from "./virtual-memory.js";

/** The file is words of 64 bits: two tickets, and then the ring. Ticket 0 means that nothing has been recorded. */
const [lastTaken, latest, ringStart] = [0, 1, 2];
/** Far more than a program can have queued. Only the pages that are used take memory. */
const ringEntries = 2 ** 16;
const fileBytes = (ringStart + ringEntries) * BigUint64Array.BYTES_PER_ELEMENT;
const pollMs = 1;

function entryOf(ticket: bigint): number {
  return ringStart + Number(ticket % BigInt(ringEntries));
}

export class SharedEvent extends QueueEvent {
  readonly place: FilePlace;
  readonly isImported: boolean;
  readonly #words: BigUint64Array;
  /** Keeps the file mapped, for the event and for each recording or wait that has yet to end. */
  readonly #mapping: Resource;
  #ownTicket = 0n;

  /** Opens another program's event, or with no place makes a new one. */
  constructor(context: Context, place?: FilePlace) {
    const memory = place === undefined ? PhysicalMemory.create(fileBytes) : PhysicalMemory.open(place);
    const { bytes, unmap } = memory.mapHere();
    const mapping = new Resource(context, () => {
      unmap();
      memory.dispose();
    });
    super(context, false, () => mapping.release());
    this.place = memory.place;
    this.isImported = place !== undefined;
    this.#words = new BigUint64Array(bytes);
    this.#mapping = mapping;
  }

  /** Undefined when another program, or another handle in this one, has recorded the event since. */
  override get work(): Work | undefined {
    return this.#foreignTicket() === undefined ? super.work : undefined;
  }

  override record(queue: Queue): void {
    if (queue.capture === undefined) this.#publish(queue);
    super.record(queue);
  }

  override precede(queue: Queue): void {
    const reached = this.#deferredWait();
    if (reached === undefined) super.precede(queue);
    else queue.enqueue({ kind: "host", name: "wait for shared event", run: reached }, noAccesses);
  }

  override isReached(operation: string): boolean {
    const ticket = this.#foreignTicket();
    return super.isReached(operation) && (ticket === undefined || this.#hasEnded(ticket));
  }

  /** Waits for another program's recording, if that is the latest and has yet to be reached. */
  foreignRecording(): Promise<void> | undefined {
    return this.#deferredWait()?.();
  }

  #publish(queue: Queue): void {
    queue.checkRoom(2);
    const words = this.#words;
    const ticket = Atomics.add(words, lastTaken, 1n) + 1n;
    Atomics.store(words, entryOf(ticket), (BigInt(this.place.process) << 32n) | BigInt(this.place.descriptor));
    Atomics.store(words, latest, ticket);
    this.#ownTicket = ticket;
    this.#mapping.retain();
    const run = (): void => {
      Atomics.store(words, entryOf(ticket), 0n);
      this.#mapping.release();
    };
    queue.enqueue({ kind: "host", name: "record shared event", run }, noAccesses);
  }

  #foreignTicket(): bigint | undefined {
    const ticket = Atomics.load(this.#words, latest);
    return ticket === this.#ownTicket ? undefined : ticket;
  }

  /** Fixes now which recording is meant. The function that waits for it may be called later, or not at all. */
  #deferredWait(): (() => Promise<void>) | undefined {
    const ticket = this.#foreignTicket();
    if (ticket === undefined || this.#hasEnded(ticket)) return undefined;
    this.#mapping.retain();
    let waiting: Promise<void> | undefined;
    return () => {
      waiting ??= this.#poll(ticket).finally(() => this.#mapping.release());
      return waiting;
    };
  }

  async #poll(ticket: bigint): Promise<void> {
    while (!this.#hasEnded(ticket)) await setTimeout(pollMs);
  }

  /** Throws if it never will. */
  #hasEnded(ticket: bigint): boolean {
    const recorder = Atomics.load(this.#words, entryOf(ticket));
    if (recorder === 0n) return true;
    const [process, descriptor] = [Number(recorder >> 32n), Number(BigInt.asUintN(32, recorder))];
    if (isStillOpen({ ...this.place, process, descriptor })) return false;
    // The recorder may have finished and gone since its entry was read.
    if (Atomics.load(this.#words, entryOf(ticket)) === 0n) return true;
    const message = "The process that recorded a shared event ended before its work reached the event";
    throw new HipError("hipErrorIllegalState", "driver", message);
  }
}
