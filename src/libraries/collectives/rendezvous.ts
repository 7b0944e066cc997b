// Before ranks can exchange data, they have to learn of each other. At a rendezvous, each hands in a few whole numbers
// and gets everybody's. Across processes, one process coordinates: it collects the numbers and sends them out.
import { clearTimeout, setTimeout } from "../../base/timers.js";
import { anyProcess, type Link, lostRank, misuse, patience } from "./mpi.js";

export type RankInfo = readonly number[];

/** Where the ranks of several processes meet. */
export interface Coordinator {
  readonly link: Link;
  readonly host: number;
  readonly process: number;
  /** This tag and the next are the rendezvous's own. */
  readonly tag: number;
}

export interface Participant {
  readonly size: number;
  readonly rank: number;
  /** All infos of a rendezvous have one length. */
  readonly info: RankInfo;
  /** Ends the rendezvous for all the ranks of this process. */
  readonly signal: AbortSignal;
}

/** A rank's info as it travels: after the size that its rank expects, that rank, and its process. */
type Entry = readonly [size: number, rank: number, process: number, ...info: number[]];

function isSound(entries: readonly Entry[], size: number): boolean {
  return entries.every(([each]) => each === size) && new Set(entries.map(([, rank]) => rank)).size === entries.length;
}

/** Rejects when the signal does, whatever becomes of the promise. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
    promise.then(resolve, reject);
  });
}

/** One process's part in a rendezvous. */
class Rendezvous {
  readonly infos: Promise<RankInfo[]>;
  readonly #ending = new AbortController();
  readonly #entries: Entry[] = [];
  #onComplete: (entries: Entry[]) => void = () => {};

  constructor(
    private readonly size: number,
    private readonly entryLength: number,
    private readonly coordinator: Coordinator | undefined,
  ) {
    const { joining } = patience();
    const hint = coordinator === undefined ? ". Ranks in other processes must be started by mpirun" : "";
    const late = `Not all of the ${size} ranks have joined within ${joining / 1000} s (HIPTS_RANK_TIMEOUT)${hint}`;
    const timer = setTimeout(() => this.#ending.abort(lostRank(late)), joining);
    const entries = coordinator
      ? this.#gatherAt(coordinator)
      : new Promise<Entry[]>((resolve) => (this.#onComplete = resolve));
    this.infos = unlessAborted(entries, this.#ending.signal)
      .finally(() => clearTimeout(timer))
      .then((all) => {
        if (!isSound(all, size)) throw misuse("The ranks disagree on their number, or two claim the same rank");
        return all.toSorted((a, b) => a[1] - b[1]).map((entry) => entry.slice(3));
      });
  }

  enter({ size, rank, info, signal }: Participant): void {
    const { coordinator } = this;
    const end = (reason: unknown): void => this.#ending.abort(reason);
    signal.addEventListener("abort", () => end(signal.reason));
    const entry: Entry = [size, rank, coordinator?.process ?? 0, ...info];
    if (coordinator !== undefined)
      coordinator.link.send([coordinator.host], coordinator.tag, entry, this.#ending.signal).catch(end);
    else if (this.#add(entry)) this.#onComplete(this.#entries);
  }

  /** Returns whether the rendezvous is over, because all have come or one is at odds with the rest. */
  #add(entry: Entry): boolean {
    const agrees = entry[0] === this.size && this.#entries.every(([, rank]) => rank !== entry[1]);
    return this.#entries.push(entry) === this.size || !agrees;
  }

  async #gatherAt({ link, host, process, tag }: Coordinator): Promise<Entry[]> {
    const { size, entryLength } = this;
    const { signal } = this.#ending;
    if (process !== host) {
      const values = await link.receive(host, tag + 1, size * entryLength, signal);
      return Array.from({ length: size }, () => values.splice(0, entryLength) as unknown as Entry);
    }
    while (!this.#add((await link.receive(anyProcess, tag, entryLength, signal)) as unknown as Entry));
    const others = new Set(this.#entries.map(([, , each]) => each).filter((each) => each !== host));
    await link.send([...others], tag + 1, this.#entries.flat(), signal);
    return this.#entries;
  }
}

const underWay = new Map<string, Rendezvous>();

/** Resolves with the infos of all who give this key, by rank. With no coordinator, they are all in this process. */
export function joinRendezvous(
  key: string,
  participant: Participant,
  coordinator: Coordinator | undefined,
): Promise<RankInfo[]> {
  let rendezvous = underWay.get(key);
  if (rendezvous === undefined) {
    rendezvous = new Rendezvous(participant.size, 3 + participant.info.length, coordinator);
    underWay.set(key, rendezvous);
  }
  rendezvous.enter(participant);
  return rendezvous.infos.finally(() => underWay.get(key) === rendezvous && underWay.delete(key));
}
