// The driver's graphs.
import type { LaunchCommand, NodeCommand } from "../commands.js";
import type { BackendGraph, GraphNode } from "../contract.js";
import type { Context } from "./context.js";
import type { Encoder } from "./encoder.js";

/** The size of the union that holds any attribute of a kernel node. */
const attributeWords = 16;

/** A graph of the driver's and the executable made from it, whose nodes are named by the graph's. */
export class Executable {
  readonly handle: number;
  readonly #encoder: Encoder;
  readonly #context: Context;
  readonly #graph: number;
  readonly #nodes: number[] = [];
  readonly #kernelNodes: number;

  /** `prepare` gets each of the driver's nodes before the graph is instantiated. */
  constructor(encoder: Encoder, nodes: readonly GraphNode[], prepare?: (node: number, index: number) => void) {
    const { context } = encoder;
    this.#encoder = encoder;
    this.#context = context;
    this.#graph = context.get("createGraph", 0);
    try {
      for (const node of nodes) this.#nodes.push(this.#add(node));
      if (prepare) this.#nodes.forEach(prepare);
      this.handle = context.get("instantiate", this.#graph, 0);
    } catch (error) {
      context.release("destroyGraph", this.#graph);
      throw error;
    }
    this.#kernelNodes = countKernels(nodes);
    context.nodePool.take(this.#kernelNodes);
    context.slots.take();
  }

  /** Returns false for a change that the driver cannot make in place. The context has been entered. */
  update(index: number, command: NodeCommand): boolean {
    const context = this.#context;
    const { calls } = context;
    const encoder = this.#encoder;
    const node = this.#nodes[index]!;
    switch (command.kind) {
      case "launch":
        return calls.updateKernelNode(this.handle, node, encoder.describeLaunch(command)) === 0;
      case "fill":
        return calls.updateFillNode(this.handle, node, encoder.describeFill(command), context.handle) === 0;
      default:
        return (
          context.has("updateCopyNode") &&
          calls.updateCopyNode(this.handle, node, encoder.describeCopy(command), context.handle) === 0
        );
    }
  }

  /** Gives every node of a chain a new launch, and returns false if the driver refuses one. */
  updateLaunches(launches: readonly LaunchCommand[]): boolean {
    const { updateKernelNode } = this.#context.calls;
    const { handle } = this;
    const encoder = this.#encoder;
    const nodes = this.#nodes;
    for (let index = 0; index < launches.length; index++) {
      if (updateKernelNode(handle, nodes[index]!, encoder.describeLaunch(launches[index]!)) !== 0) return false;
    }
    return true;
  }

  /** Launches under way still finish. */
  dispose(): void {
    this.#context.release("destroyExecutable", this.handle);
    this.#context.release("destroyGraph", this.#graph);
    this.#context.nodePool.giveBack(this.#kernelNodes);
    this.#context.slots.giveBack();
  }

  #add({ command, dependencies }: GraphNode): number {
    const context = this.#context;
    const encoder = this.#encoder;
    const earlier = BigUint64Array.from(new Set(dependencies), (index) => BigInt(this.#nodes[index]!));
    const place = [this.#graph, earlier, earlier.length] as const;
    if (command === undefined) return context.get("addEmptyNode", ...place);
    if (command.kind === "fill") {
      return context.get("addFillNode", ...place, encoder.describeFill(command), context.handle);
    }
    if (command.kind !== "launch") {
      return context.get("addCopyNode", ...place, encoder.describeCopy(command), context.handle);
    }
    const node = context.get("addKernelNode", ...place, encoder.describeLaunch(command));
    if (command.cooperative) {
      const enabled = new Int32Array(attributeWords).fill(1, 0, 1);
      context.call("setKernelNodeAttribute", node, context.constant("node.cooperative"), enabled);
    }
    return node;
  }
}

export class GpuGraph implements BackendGraph {
  /** The names of its kernels, each once. */
  readonly kernelNames = new Set<string>();
  readonly #encoder: Encoder;
  readonly #nodes: GraphNode[];
  readonly #isCompact: boolean;
  #isUploaded = false;
  /** Undefined after a change that takes a new one, and while making it has to wait. */
  #executable: Executable | undefined;

  constructor(encoder: Encoder, nodes: readonly GraphNode[]) {
    const { context } = encoder;
    this.#isCompact = context.get("version") >= context.table.compactChainsFrom && nodes.every(continuesChain);
    this.#encoder = encoder;
    this.#nodes = [...nodes];
    if (!this.mustWait) this.#executable = new Executable(encoder, nodes);
    for (const { command } of nodes) this.#noteKernel(command);
  }

  /** How much of the driver's queue a launch can take. A chain of kernels that the device already has takes one place. */
  get load(): number {
    return this.#isCompact && this.#isUploaded ? 1 : this.#nodes.length;
  }

  /** Whether it has yet to be instantiated, and the driver would then wait for a kernel that may be waiting for us. */
  get mustWait(): boolean {
    const { table, threads, nodePool } = this.#encoder.context;
    if (this.#executable !== undefined || !table.stocksSlots) return false;
    return threads.hasCallers && !nodePool.fits(countKernels(this.#nodes));
  }

  /** The context has been entered. */
  launch(stream: number): void {
    const { context } = this.#encoder;
    this.#executable ??= new Executable(this.#encoder, this.#nodes);
    context.check("launchGraph", context.calls.launchGraph(this.#executable.handle, stream));
    this.#isUploaded = true;
  }

  setNode(index: number, command: NodeCommand): void {
    const { command: before, dependencies } = this.#nodes[index]!;
    this.#nodes[index] = { command, dependencies };
    this.#noteKernel(command);
    this.#isUploaded = false;
    this.#encoder.context.enter();
    const inPlace = isCooperative(before) === isCooperative(command) && this.#executable?.update(index, command);
    if (!inPlace) this.dispose();
  }

  dispose(): void {
    this.#executable?.dispose();
    this.#executable = undefined;
  }

  #noteKernel(command: NodeCommand | undefined): void {
    if (command?.kind === "launch") this.kernelNames.add(command.kernel.signature.name);
  }
}

function countKernels(nodes: readonly GraphNode[]): number {
  return nodes.filter(({ command }) => command?.kind === "launch").length;
}

function isCooperative(command: NodeCommand | undefined): boolean {
  return command?.kind === "launch" && command.cooperative;
}

function continuesChain({ command, dependencies }: GraphNode, index: number): boolean {
  return command?.kind === "launch" && (index === 0 || (dependencies.length === 1 && dependencies[0] === index - 1));
}
