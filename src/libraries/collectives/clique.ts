// A clique is the ranks that can exchange data, as one process sees them. Between two ranks of this process the data
// moves by a copy, and to any other by MPI.
import { asHipError, type HipError } from "../../base/errors.js";
import type { Context } from "../../runtime/context.js";
import { noAccesses } from "../../runtime/queue/resource.js";
import { reachable } from "../native-code.js";
import type { Address } from "../plan.js";
import { type Link, lostRank, type Message, misuse } from "./mpi.js";

/** Between two ranks, the sends on a channel meet the receives on that channel in order. */
export type Channel = "collective" | "direct";

export interface Transfer {
  readonly isSend: boolean;
  readonly peer: number;
  readonly address: Address;
  readonly bytes: number;
}

/** A transfer between two ranks of this process, which waits for its other half. */
interface Offer extends Transfer {
  settle(outcome: Promise<void>): void;
}

/** The tags below this are for each rendezvous. */
export const firstDataTag = 2 ** 12;
const mostRanksInProcess = 64;

export class Clique {
  /** The first failure ends the clique, for all its ranks. */
  failure: HipError | undefined = undefined;
  /** The ranks of this process that have not yet left. */
  readonly #present: Set<number>;
  /** Each rank's place among those of its process. */
  readonly #places: readonly number[];
  readonly #offers = new Map<string, Offer[]>();

  /** `processes` has each rank's process. There is a link unless they are all this one. */
  constructor(
    /** The same in every process, and different for every clique. */
    readonly key: string,
    readonly processes: readonly number[],
    private readonly process: number,
    readonly link: Link | undefined,
  ) {
    this.#present = new Set([...processes.keys()].filter((rank) => processes[rank] === process));
    const counts = new Map<number, number>();
    this.#places = processes.map((each) => counts.set(each, (counts.get(each) ?? -1) + 1).get(each)!);
  }

  /** Makes one rank's transfers side by side. However it ends, their memory is no longer in use by then. */
  async exchange(rank: number, context: Context, channel: Channel, transfers: readonly Transfer[]): Promise<void> {
    if (this.failure !== undefined) throw this.failure;
    const isLocal = ({ peer }: Transfer): boolean => this.processes[peer] === this.process;
    const moves = transfers.filter(isLocal).map((transfer) => this.#offer(rank, context, channel, transfer));
    const messages = transfers
      .filter((each) => !isLocal(each))
      .map((each) => this.#messageOf(rank, context, channel, each));
    if (messages.length > 0) moves.push(this.link!.exchange(messages));
    const areDone = await Promise.all(
      moves.map((move) =>
        move.then(
          () => true,
          (cause) => this.fail(asHipError(cause)),
        ),
      ),
    );
    if (!areDone.every(Boolean)) throw this.failure;
  }

  fail(error: HipError): void {
    if (this.failure !== undefined) return;
    this.failure = error;
    this.#withdrawOffers(() => true, error);
    void this.link?.close();
  }

  /** The rank will make no more transfers, so any other that waits for one fails. */
  async leave(rank: number): Promise<void> {
    this.#present.delete(rank);
    this.#withdrawOffers(({ peer }) => peer === rank, hasLeft(rank));
    if (this.#present.size === 0) await this.link?.close();
  }

  #withdrawOffers(isWanted: (offer: Offer) => boolean, error: HipError): void {
    for (const offers of this.#offers.values()) {
      if (offers.some(isWanted)) for (const offer of offers.splice(0)) offer.settle(Promise.reject(error));
    }
  }

  #messageOf(rank: number, context: Context, channel: Channel, { isSend, peer, address, bytes }: Transfer): Message {
    const [from, to] = (isSend ? [rank, peer] : [peer, rank]).map((each) => this.#places[each]!) as [number, number];
    const tag = firstDataTag + 2 * (from * mostRanksInProcess + to) + Number(channel === "direct");
    return { isSend, process: this.processes[peer]!, tag, address: reachable(context, address, bytes), bytes };
  }

  #offer(rank: number, context: Context, channel: Channel, transfer: Transfer): Promise<void> {
    const { isSend, peer } = transfer;
    if (!this.#present.has(peer)) return Promise.reject(hasLeft(peer));
    const route = [channel, ...(isSend ? [rank, peer] : [peer, rank])].join();
    const offers = this.#offers.get(route) ?? [];
    this.#offers.set(route, offers);
    if (offers[0]?.isSend !== !isSend) return new Promise((settle) => offers.push({ ...transfer, settle }));
    const other = offers.shift()!;
    const copying = isSend ? copy(context, transfer, other) : copy(context, other, transfer);
    other.settle(copying);
    return copying;
  }
}

function hasLeft(rank: number): HipError {
  return lostRank(`Rank ${rank} has destroyed its communicator without taking part in an operation`);
}

async function copy({ transferQueue }: Context, send: Transfer, receive: Transfer): Promise<void> {
  const { address: from, bytes } = send;
  if (bytes !== receive.bytes) {
    throw misuse(`Rank ${receive.peer} sends ${bytes} bytes where rank ${send.peer} expects ${receive.bytes}`);
  }
  if (bytes === 0 || from === receive.address) return;
  transferQueue.enqueue({ kind: "copy", to: receive.address, from, bytes }, noAccesses);
  const work = transferQueue.last!;
  await work.settled();
  if (work.failure !== undefined) throw work.failure.error;
}
