// Messages and replies that take more than one packet.
import { HipError } from "../base/errors.js";
import { formatBytes } from "../base/numbers.js";
import { type Call, corruptCall, type Table, tableOf } from "./call.js";
import type { CallingLaunch } from "./launch.js";
import { maxMessageBytes } from "./protocol.js";

interface Incoming {
  readonly launch: CallingLaunch;
  readonly packets: Int32Array[];
  bytes: number;
  /** The last packet, while its answer is withheld. */
  held: Call | undefined;
}

interface Outgoing {
  readonly launch: CallingLaunch;
  rest: Int32Array;
}

/** Past this, only the oldest message goes on: every resident thread could be sending its full megabyte. */
const maxIncomingBytes = 256 * 2 ** 20;

export class LongMessages {
  /** By slot, oldest first. A message counts until its call has been answered. */
  readonly #incoming = new Map<number, Incoming>();
  readonly #outgoing = new Map<number, Outgoing>();
  #incomingBytes = 0;
  #heldCount = 0;

  /** Keeps a packet that others will follow. */
  append(call: Call): void {
    const message = this.#incoming.get(call.slot) ?? { launch: call.launch, packets: [], bytes: 0, held: undefined };
    const packet = wordsOf(call.payload).slice();
    this.#incoming.set(call.slot, message);
    message.packets.push(packet);
    message.bytes += packet.byteLength;
    this.#incomingBytes += packet.byteLength;
    if (this.#mayGoOn(call.slot)) {
      call.launch.answerPart(call);
    } else {
      message.held = call;
      this.#heldCount++;
    }
  }

  /** Gives a message's last packet the ones before it. */
  complete(call: Call): void {
    const packets = this.#incoming.size > 0 && this.#incoming.get(call.slot)?.packets.splice(0);
    if (!packets) return;
    const last = wordsOf(call.payload);
    if (packets.some((packet) => packet.length !== last.length)) throw corruptCall();
    const words = new Int32Array((packets.length + 1) * last.length);
    for (const [index, packet] of [...packets, last].entries()) words.set(packet, index * last.length);
    call.message = tableOf(words, call.payload.lanes);
  }

  /** Puts the start of a reply in the payload, and keeps the rest. */
  beginReply(call: Call, reply: Int32Array): void {
    this.#outgoing.set(call.slot, { launch: call.launch, rest: reply });
    this.continueReply(call);
  }

  continueReply(call: Call): void {
    const reply = this.#outgoing.get(call.slot);
    if (reply === undefined) throw corruptCall();
    const payload = wordsOf(call.payload);
    payload.set(reply.rest.subarray(0, payload.length));
    reply.rest = reply.rest.subarray(payload.length);
    if (reply.rest.length === 0) this.#outgoing.delete(call.slot);
  }

  /** The slot's message has been dealt with. */
  release(slot: number): void {
    const message = this.#incoming.size > 0 && this.#incoming.get(slot);
    if (!message) return;
    this.#incoming.delete(slot);
    this.#incomingBytes -= message.bytes;
    if (message.held) this.#heldCount--;
    for (const [other, waiting] of this.#incoming) {
      if (this.#heldCount === 0 || !this.#mayGoOn(other)) return;
      const { held } = waiting;
      if (held === undefined) continue;
      waiting.held = undefined;
      this.#heldCount--;
      held.launch.answerPart(held);
    }
  }

  /** Drops what a launch that was stopped has left unfinished. */
  forget(launch: CallingLaunch): void {
    for (const [slot, message] of this.#incoming) if (message.launch === launch) this.release(slot);
    for (const [slot, reply] of this.#outgoing) if (reply.launch === launch) this.#outgoing.delete(slot);
  }

  #mayGoOn(slot: number): boolean {
    return this.#incomingBytes < maxIncomingBytes || this.#incoming.keys().next().value === slot;
  }
}

export function oversize(service: string, kernel: string): HipError {
  const expected = `at most ${formatBytes(maxMessageBytes)} of strings and spans from one thread`;
  const message = `${service}, called by ${kernel}: expected ${expected}, but got more`;
  return new HipError("hipErrorInvalidValue", "limit", message, { expected, kernel });
}

function wordsOf({ words, base, lanes, rows }: Table): Int32Array {
  return words.subarray(base, base + lanes * rows);
}
