// Graphs that are kept for sending batches of launches.
//
// Changing a node of an executable graph costs a fraction of a launch, and the graph is then launched as one. So a
// batch goes through a chain of as many kernel nodes, which runs them in order just as the stream would. A change
// does not touch the launches of a graph that are already queued.
import type { LaunchCommand } from "../commands.js";
import type { BackendKernel } from "../contract.js";
import type { Encoder } from "./encoder.js";
import { Executable } from "./graph.js";

const maxChains = 32;
/** Even one launch starts sooner through a graph. A kernel gets one of its own when launched alone this often. */
const loneLaunchesForGraph = 16;
const maxLoneGraphs = 32;
/** The device pauses between two launches of one graph, so a chain is used again only after this many others. */
const restingBatches = 1;

interface Chain {
  readonly executable: Executable;
  kernels: readonly BackendKernel[];
  /** The number of the last batch sent through it. */
  lastUse: number;
}

export class Chains {
  readonly #encoder: Encoder;
  readonly #stream: number;
  readonly #chains: Chain[] = [];
  readonly #loneLaunches = new Map<BackendKernel, number>();
  readonly #loneGraphs = new Map<BackendKernel, Executable>();
  #batches = 0;
  /** Launches that found no chain. None is built until they add up to twice its length, which spares a one-off. */
  #credit = 0;

  constructor(encoder: Encoder, stream: number) {
    this.#encoder = encoder;
    this.#stream = stream;
  }

  /** Sends all of a batch, or returns false having sent none of it. The context has been entered. */
  send(batch: readonly LaunchCommand[]): boolean {
    if (batch.length === 1) return this.sendAlone(batch[0]!);
    this.#batches++;
    const match = this.#findMatch(batch);
    const chain = match ? match.executable.updateLaunches(batch) && match : this.#makeDo(batch);
    if (!chain) return false;
    chain.lastUse = this.#batches;
    return this.#launch(chain.executable);
  }

  /** As `send`, for one launch. */
  sendAlone(command: LaunchCommand): boolean {
    const { kernel } = command;
    const known = this.#loneGraphs.get(kernel);
    if (known) return known.update(0, command) && this.#launch(known);

    const launches = (this.#loneLaunches.get(kernel) ?? 0) + 1;
    this.#loneLaunches.set(kernel, launches);
    const hasRoom = this.#loneGraphs.size < maxLoneGraphs && this.#encoder.context.slots.arePlentiful;
    const executable = hasRoom && launches >= loneLaunchesForGraph && this.#build([command]);
    if (!executable) return false;
    this.#loneGraphs.set(kernel, executable);
    return this.#launch(executable);
  }

  clear(): void {
    for (const chain of this.#chains.splice(0)) chain.executable.dispose();
    for (const executable of this.#loneGraphs.values()) executable.dispose();
    this.#loneGraphs.clear();
    this.#loneLaunches.clear();
  }

  #launch(executable: Executable): boolean {
    return this.#encoder.context.calls.launchGraph(executable.handle, this.#stream) === 0;
  }

  /** A chain of the very same kernels: changing a node's kernel costs ten times as much as changing its arguments. */
  #findMatch(batch: readonly LaunchCommand[]): Chain | undefined {
    for (const chain of this.#chains) {
      const { kernels } = chain;
      if (kernels.length !== batch.length || this.#batches - chain.lastUse <= restingBatches) continue;
      let same = 0;
      while (same < kernels.length && kernels[same] === batch[same]!.kernel) same++;
      if (same === kernels.length) return chain;
    }
    return undefined;
  }

  /** Builds a chain while there is room for one, and after that takes over the one that has been idle longest. */
  #makeDo(batch: readonly LaunchCommand[]): Chain | undefined {
    const hasRoom = this.#chains.length < maxChains && this.#encoder.context.slots.arePlentiful;
    const byIdleness = hasRoom ? [] : this.#chains.toSorted((a, b) => a.lastUse - b.lastUse);
    const sameLength = byIdleness.find((chain) => chain.kernels.length === batch.length);
    if (sameLength) {
      sameLength.kernels = batch.map((command) => command.kernel);
      return sameLength.executable.updateLaunches(batch) ? sameLength : undefined;
    }
    this.#credit += batch.length;
    if (this.#credit < 2 * batch.length) return undefined;
    this.#credit = batch.length;
    const [idlest] = byIdleness;
    if (idlest) this.#chains.splice(this.#chains.indexOf(idlest), 1)[0]!.executable.dispose();
    const executable = (hasRoom || idlest) && this.#build(batch);
    if (!executable) return undefined;
    this.#chains.push({ executable, kernels: batch.map((command) => command.kernel), lastUse: 0 });
    return this.#chains.at(-1);
  }

  #build(batch: readonly LaunchCommand[]): Executable | undefined {
    const nodes = batch.map((command, index) => ({ command, dependencies: index > 0 ? [index - 1] : [] }));
    try {
      return new Executable(this.#encoder, nodes);
    } catch {
      // Sent one by one, the launch at fault fails alone.
      return undefined;
    }
  }
}
