// A communicator is one rank's end of a clique. This file forms cliques, and makes an exchange a step of a plan.
import { createHash, randomInt } from "node:crypto";
import { asHipError } from "../../base/errors.js";
import type { Context } from "../../runtime/context.js";
import { type Access, Resource } from "../../runtime/queue/resource.js";
import type { Plan } from "../plan.js";
import { type Channel, Clique, firstDataTag, type Transfer } from "./clique.js";
import { lostRank, type Mpi, misuse } from "./mpi.js";
import { joinRendezvous, unlessAborted } from "./rendezvous.js";

/** What one process makes, and hands to all the ranks that are to form a clique. That process must have one of them. */
export interface CliqueId {
  /** A random number that stands for that process. */
  readonly maker: number;
  /** Its rank in MPI_COMM_WORLD. */
  readonly process: number;
  readonly serial: number;
}

/** What a rank brings to a clique. */
export interface Seat {
  readonly context: Context;
  /** Undefined if all ranks are in this process. Otherwise it has been started. */
  readonly mpi: Mpi | undefined;
  /** Gives up joining. */
  readonly signal: AbortSignal;
  /** Throws if the rank's earlier work has failed, so that the others get an error and not its data. */
  checkHealth(): void;
}

const thisMaker = randomInt(1, 2 ** 47);
let idsMade = 0;

export function newCliqueId(mpi: Mpi | undefined): CliqueId {
  return { maker: thisMaker, process: mpi?.process ?? 0, serial: ++idsMade };
}

/** The first rendezvous is in MPI_COMM_WORLD. Its tags are far above those of programs, and within every MPI's. */
const [rendezvousTags, linkTags, tagsInRange] = [400_000, 460_000, 60_000];

/** The ranks of one process share a clique. It is kept here until all of them have fetched it. */
const forming = new Map<string, { readonly clique: Promise<Clique>; readonly devices: Set<Context>; seated: number }>();

async function openClique(key: string, processes: readonly number[], mpi: Mpi | undefined): Promise<Clique> {
  const distinct = [...new Set(processes)];
  const tag = linkTags + (createHash("sha256").update(key).digest().readUInt32LE() % tagsInRange);
  return new Clique(
    key,
    processes,
    mpi?.process ?? 0,
    distinct.length > 1 ? await mpi!.openLink(distinct, tag) : undefined,
  );
}

async function takeSeat(key: string, processes: readonly number[], rank: number, seat: Seat): Promise<Communicator> {
  const entry = forming.get(key) ?? { clique: openClique(key, processes, seat.mpi), devices: new Set(), seated: 0 };
  forming.set(key, entry);
  entry.devices.add(seat.context);
  if (++entry.seated === processes.filter((each) => each === processes[rank]).length) forming.delete(key);
  const clique = await unlessAborted(entry.clique, seat.signal);
  if (entry.devices.size < entry.seated) clique.fail(misuse("Two ranks of one process have the same device"));
  if (clique.failure !== undefined) throw clique.failure;
  return new Communicator(clique, rank, seat);
}

export class Communicator {
  /**
   * Give this to every plan of the communicator's. Plans then run in the order in which they were queued, even on
   * different streams or in graphs, which is how each rank's operations find their partners.
   */
  readonly turn: Access;
  #children = 0;
  #isAborted = false;
  #exchanges = 0;

  constructor(
    readonly clique: Clique,
    readonly rank: number,
    private readonly seat: Seat,
  ) {
    this.turn = new Resource(seat.context, () => {}).access("turn");
  }

  /** Resolves when all `size` ranks have made this call. */
  static async join(id: CliqueId, size: number, rank: number, seat: Seat): Promise<Communicator> {
    const { mpi, signal } = seat;
    if (mpi === undefined && id.maker !== thisMaker) {
      throw misuse("On the CPU device, ranks in several processes must be started by mpirun", "toolchain");
    }
    const key = `${id.maker} ${id.serial}`;
    const tag = rendezvousTags + ((2 * id.serial) % tagsInRange);
    const coordinator = mpi && { link: mpi.world, host: id.process, process: mpi.process, tag };
    const infos = await joinRendezvous(key, { size, rank, info: [mpi?.process ?? 0], signal }, coordinator);
    return takeSeat(key, infos.flat(), rank, seat);
  }

  get size(): number {
    return this.clique.processes.length;
  }

  /** Every rank makes this call. Those of one colour form a clique, in the order of their keys. One below 0 joins none. */
  async split(colour: number, order: number, signal: AbortSignal): Promise<Communicator | undefined> {
    const { clique, size, rank } = this;
    if (clique.failure !== undefined) throw clique.failure;
    const [key, tag] = [`${clique.key} ${++this.#children}`, 1 + ((2 * this.#children) % (firstDataTag - 2))];
    const coordinator = clique.link && {
      link: clique.link,
      host: clique.processes[0]!,
      process: clique.processes[rank]!,
      tag,
    };
    const infos = await joinRendezvous(key, { size, rank, info: [colour, order], signal }, coordinator);
    if (colour < 0) return undefined;
    const members = [...infos.keys()].filter((each) => infos[each]![0] === colour);
    return this.#formChild(
      `${key} ${colour}`,
      members.sort((a, b) => infos[a]![1]! - infos[b]![1]!),
      signal,
    );
  }

  /** Only the ranks that stay make this call. It works after a failure too. */
  shrink(excluded: readonly number[], signal: AbortSignal): Promise<Communicator> {
    const members = [...this.clique.processes.keys()].filter((each) => !excluded.includes(each));
    return this.#formChild(`${this.clique.key} without ${excluded.toSorted()}`, members, signal);
  }

  #formChild(key: string, members: readonly number[], signal: AbortSignal): Promise<Communicator> {
    const processes = members.map((each) => this.clique.processes[each]!);
    return takeSeat(key, processes, members.indexOf(this.rank), { ...this.seat, signal });
  }

  /** Adds a step that makes the transfers side by side, and holds the stream until the other ranks have made theirs. */
  planExchange(plan: Plan, channel: Channel, transfers: readonly Transfer[]): void {
    if (transfers.length === 0) return;
    plan.onHost("exchange among ranks", async (locate) => {
      this.#exchanges++;
      try {
        this.seat.checkHealth();
        const located = transfers.map((transfer) => ({ ...transfer, address: locate(transfer.address) }));
        await this.clique.exchange(this.rank, this.seat.context, channel, located);
      } catch (thrown) {
        this.clique.fail(asHipError(thrown));
        if (!this.#isAborted) throw thrown;
      } finally {
        this.#exchanges--;
      }
    });
  }

  /** Resolves when the operations that have been queued have ended, well or badly. */
  async idle(): Promise<void> {
    await Promise.all(this.turn.resource.uses.map(({ user }) => user.settled()));
  }

  async destroy(): Promise<void> {
    await this.idle();
    await this.clique.leave(this.rank);
  }

  /** Its unfinished operations end with no error and no result. Ranks that wait for them get an error. */
  abortOperations(): void {
    this.#isAborted = true;
    for (const { user } of this.turn.resource.uses) user.queue.progress();
    const isBusy = this.#exchanges > 0 || this.turn.resource.uses.some(({ user }) => !user.done);
    if (isBusy) this.clique.fail(lostRank(`Rank ${this.rank} has aborted its communicator`));
  }
}
