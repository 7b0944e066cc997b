// Graphs that are kept for sending batches of launches.
//
// Changing a node of an executable graph costs a fraction of a launch, and the graph is then launched as one. So a
// batch goes through a chain of as many kernel nodes, which runs them in order just as the stream would.
import type { LaunchCommand } from "../commands.js";
import type { BackendKernel } from "../contract.js";
import type { Encoder } from "./encoder.js";
import { Executable } from "./graph.js";

/** Fewer launches than this are sooner sent one by one. */
const shortestChain = 3;
const maxChains = 64;

interface Chain {
  readonly executable: Executable;
  kernels: readonly BackendKernel[];
  /** The last ticket sent through it. It is not changed before that completes, which the driver might wait for. */
  busyUntil: number;
}

export class Chains {
  readonly #encoder: Encoder;
  readonly #stream: number;
  readonly #poll: () => number;
  /** Oldest first. */
  readonly #chains: Chain[] = [];
  /** Launches that found no chain. None is built until they add up to twice its length, which spares a one-off. */
  #credit = 0;

  /** `poll` asks the driver for the stream's last completed ticket. */
  constructor(encoder: Encoder, stream: number, poll: () => number) {
    this.#encoder = encoder;
    this.#stream = stream;
    this.#poll = poll;
  }

  /** Sends all of a batch, or returns false having sent none of it. The context has been entered. */
  send(batch: readonly LaunchCommand[], lastTicket: number, completed: number): boolean {
    if (batch.length < shortestChain) return false;
    const chain = this.#prepare(batch, completed);
    if (!chain || this.#encoder.context.calls.launchGraph(chain.executable.handle, this.#stream) !== 0) return false;
    chain.busyUntil = lastTicket;
    return true;
  }

  clear(): void {
    for (const chain of this.#chains.splice(0)) chain.executable.dispose();
  }

  #prepare(batch: readonly LaunchCommand[], knownCompleted: number): Chain | undefined {
    const known = this.#findMatch(batch, knownCompleted);
    if (known) return known.executable.updateLaunches(batch) ? known : undefined;
    const completed = this.#poll();
    if (completed > knownCompleted) return this.#prepare(batch, completed);

    const isFree = (chain: Chain): boolean => chain.busyUntil <= completed;
    const other = this.#chains.find((chain) => isFree(chain) && chain.kernels.length === batch.length);
    const hasRoom = this.#chains.length < maxChains && this.#encoder.context.slots.arePlentiful;
    if (hasRoom || !other) {
      this.#credit += batch.length;
      if (this.#credit >= 2 * batch.length && (hasRoom || this.#dropOldest(isFree))) return this.#build(batch);
    }
    if (!other?.executable.updateLaunches(batch)) return undefined;
    other.kernels = batch.map((command) => command.kernel);
    return other;
  }

  /** A free chain of the very same kernels: changing a node's kernel costs more than changing its arguments. */
  #findMatch(batch: readonly LaunchCommand[], completed: number): Chain | undefined {
    for (const chain of this.#chains) {
      const { kernels } = chain;
      if (chain.busyUntil > completed || kernels.length !== batch.length) continue;
      let same = 0;
      while (same < kernels.length && kernels[same] === batch[same]!.kernel) same++;
      if (same === kernels.length) return chain;
    }
    return undefined;
  }

  #dropOldest(isFree: (chain: Chain) => boolean): boolean {
    const index = this.#chains.findIndex(isFree);
    if (index >= 0) this.#chains.splice(index, 1)[0]!.executable.dispose();
    return index >= 0;
  }

  #build(batch: readonly LaunchCommand[]): Chain | undefined {
    this.#credit = batch.length;
    const nodes = batch.map((command, index) => ({ command, dependencies: index > 0 ? [index - 1] : [] }));
    try {
      const executable = new Executable(this.#encoder, nodes);
      const chain = { executable, kernels: batch.map((command) => command.kernel), busyUntil: 0 };
      this.#chains.push(chain);
      return chain;
    } catch {
      // Sent one by one, the launch at fault fails alone.
      return undefined;
    }
  }
}
