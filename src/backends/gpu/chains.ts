// A stream's chains: which one a batch goes through, and when one is built or given up.
//
// Changing a node of an executable graph costs a fraction of a launch, and the graph is then launched as one.
import type { LaunchCommand } from "../commands.js";
import type { BackendKernel } from "../contract.js";
import { type Batch, type Chain, FixedChain, UpdatableChain } from "./chain.js";
import type { Encoder } from "./encoder.js";
import { poolStepNodes } from "./node-pool.js";

/** Of each kind: updatable, fixed, and for single launches. */
const maxChains = 32;
/** Even one launch starts sooner through a graph. A kernel gets one of its own when launched alone this often. */
const singleLaunchesForGraph = 16;
/** A chain is fixed once that would have saved about what it costs to build. */
const steadyLaunchesToFix = 1024;
/** In a shorter chain, the node that sets the arguments costs more than it saves. */
const minFixedLength = 8;

export class Chains {
  readonly #encoder: Encoder;
  readonly #stream: number;
  readonly #updatable: UpdatableChain[] = [];
  readonly #fixed: FixedChain[] = [];
  readonly #single = new Map<BackendKernel, UpdatableChain>();
  readonly #singleLaunches = new Map<BackendKernel, number>();
  #batches = 0;
  /** Launches that found no chain. None is built until they add up to twice its length, which spares a one-off. */
  #unchainedLaunches = 0;
  #needsRoomForFixed = false;
  /** A launch for whose chain the driver's pool had no nodes to spare. */
  #needsNodes: LaunchCommand | undefined;

  constructor(encoder: Encoder, stream: number) {
    this.#encoder = encoder;
    this.#stream = stream;
  }

  /** Sends all of a batch, or returns false having sent none of it. The context has been entered. */
  send(batch: Batch): boolean {
    if (batch.length === 1) return this.sendAlone(batch[0]!);
    this.#batches++;
    const chain = this.#findMatch(this.#fixed, batch) ?? this.#updatableOrNewlyFixed(batch);
    if (!chain?.take(batch)) return false;
    chain.lastUse = this.#batches;
    return this.#launch(chain);
  }

  /** As `send`, for one launch. */
  sendAlone(command: LaunchCommand): boolean {
    const { kernel } = command;
    const known = this.#single.get(kernel);
    if (known) return known.executable.update(0, command) && this.#launch(known);

    const launches = (this.#singleLaunches.get(kernel) ?? 0) + 1;
    this.#singleLaunches.set(kernel, launches);
    const chain =
      launches >= singleLaunchesForGraph &&
      this.#hasRoom(this.#single.size, [command]) &&
      this.#buildUpdatable([command]);
    if (!chain) return false;
    this.#single.set(kernel, chain);
    return this.#launch(chain);
  }

  /** Makes the room that new chains have waited for. It does nothing unless the device is idle. */
  tidy(): void {
    const launch = this.#needsNodes;
    if (launch !== undefined) this.#encoder.context.ifIdle(() => this.#enlargeNodePool(launch));
    if (!this.#needsRoomForFixed) return;
    this.#needsRoomForFixed = !this.#encoder.context.ifIdle(() => {
      for (const chain of this.#fixed.sort(byIdleness).splice(0, maxChains / 2)) chain.executable.dispose();
    });
  }

  /** May wait for the device. */
  clear(): void {
    if (this.#fixed.length > 0) this.#encoder.context.release("synchronizeStream", this.#stream);
    for (const chain of [...this.#updatable.splice(0), ...this.#fixed.splice(0), ...this.#single.values()]) {
      chain.executable.dispose();
    }
    this.#needsNodes = undefined;
    this.#single.clear();
    this.#singleLaunches.clear();
  }

  #launch(chain: Chain): boolean {
    return this.#encoder.context.calls.launchGraph(chain.executable.handle, this.#stream) === 0;
  }

  #hasRoom(chains: number, batch: Batch): boolean {
    return chains < maxChains && this.#encoder.context.slots.arePlentiful && this.#hasNodesFor(batch);
  }

  #hasNodesFor(batch: Batch): boolean {
    // A fixed chain has one node more than its batch.
    const hasNodes = this.#encoder.context.nodePool.canSpare(batch.length + 1);
    if (!hasNodes) this.#needsNodes = batch[0];
    return hasNodes;
  }

  /** Another stream may have done so meanwhile. The graph is never launched. */
  #enlargeNodePool(launch: LaunchCommand): void {
    this.#needsNodes = undefined;
    if (this.#encoder.context.nodePool.fits(poolStepNodes / 2)) return;
    this.#buildUpdatable(new Array(poolStepNodes).fill(launch))?.executable.dispose();
  }

  /** The device pauses between two launches of one graph, so the last batch's chain sits this one out. */
  #findMatch<Kind extends Chain>(chains: readonly Kind[], batch: Batch): Kind | undefined {
    for (const chain of chains) if (this.#batches - chain.lastUse > 1 && chain.suits(batch)) return chain;
    return undefined;
  }

  #updatableOrNewlyFixed(batch: Batch): Chain | undefined {
    const updatable = this.#findMatch(this.#updatable, batch);
    if (!updatable) return this.#buildOrReuse(batch);
    if (updatable.steadyLaunches < steadyLaunchesToFix || batch.length < minFixedLength) return updatable;
    updatable.steadyLaunches = 0;
    this.#needsRoomForFixed = this.#fixed.length === maxChains;
    const fixed =
      this.#hasRoom(this.#fixed.length, batch) &&
      orNone(() => FixedChain.tryToMake(this.#encoder, this.#stream, batch));
    if (!fixed) return updatable;
    this.#fixed.push(fixed);
    return fixed;
  }

  /** Builds an updatable chain while there is room, and after that takes over the one that has been idle longest. */
  #buildOrReuse(batch: Batch): UpdatableChain | undefined {
    const hasRoom = this.#hasRoom(this.#updatable.length, batch);
    const sameLength = !hasRoom && this.#updatable.sort(byIdleness).find((chain) => chain.length === batch.length);
    if (sameLength) return sameLength;
    this.#unchainedLaunches += batch.length;
    if (this.#unchainedLaunches < 2 * batch.length || (!hasRoom && this.#updatable.length === 0)) return undefined;
    this.#unchainedLaunches = batch.length;
    if (!hasRoom) this.#updatable.shift()!.executable.dispose();
    const chain = this.#hasNodesFor(batch) ? this.#buildUpdatable(batch) : undefined;
    if (chain) this.#updatable.push(chain);
    return chain;
  }

  #buildUpdatable(batch: Batch): UpdatableChain | undefined {
    return orNone(() => new UpdatableChain(this.#encoder, batch));
  }
}

function byIdleness(a: Chain, b: Chain): number {
  return a.lastUse - b.lastUse;
}

/** A batch with no chain is sent one by one, and a launch that is at fault then fails alone. */
function orNone<T>(build: () => T | undefined): T | undefined {
  try {
    return build();
  } catch {
    return undefined;
  }
}
