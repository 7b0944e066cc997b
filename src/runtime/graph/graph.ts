// A graph of work. Nothing here recurses or takes more than linear time, however large or deeply nested the graph.
import { HipError } from "../../base/errors.js";
import type { Context } from "../context.js";
import type { Allocation } from "../memory/allocations.js";
import type { Task } from "../memory/copies.js";
import type { QueueEvent } from "../queue/event.js";
import type { Resource } from "../queue/resource.js";
import { type ConditionalCommand, nameOf, type TaskCommand } from "../queue/work.js";
import type { Condition } from "./condition.js";

/** What a node does. It never changes; a node is given a new one. */
export type NodeAction =
  | {
      readonly type: "kernel" | "copy" | "fill" | "host";
      /** Run in order. Most nodes have one; a fill with a long pattern has several, and an empty copy none. */
      readonly tasks: readonly Task[];
      /** For a copy: between which kinds of memory, such as "host to device". */
      readonly route?: string;
      /** Whatever the layer above wants to find here again. */
      readonly parameters?: unknown;
    }
  | { readonly type: "eventRecord" | "eventWait"; readonly event: QueueEvent }
  /** The memory is set aside when the node is made, and belongs to the graph. `tasks` initialise it. */
  | { readonly type: "allocation" | "free"; readonly allocation: Allocation; readonly tasks: readonly Task[] }
  /** The node owns `graph`. */
  | { readonly type: "child"; readonly graph: WorkGraph }
  /** The node owns `bodies`. */
  | {
      readonly type: "conditional";
      readonly form: ConditionalCommand["form"];
      readonly condition: Condition;
      readonly bodies: readonly WorkGraph[];
    }
  | { readonly type: "empty" };

export type NodeType = NodeAction["type"];

export function tasksOf(action: NodeAction): readonly Task[] {
  return "tasks" in action ? action.tasks : [];
}

/** The graphs that a node owns. */
export function graphsIn(action: NodeAction): readonly WorkGraph[] {
  return action.type === "child" ? [action.graph] : action.type === "conditional" ? action.bodies : [];
}

/** The graph and all that are nested in it. */
export function withNested(root: WorkGraph): WorkGraph[] {
  const all = [root];
  for (const graph of all)
    for (const { action } of graph.nodes) for (const nested of graphsIn(action)) all.push(nested);
  return all;
}

export function graphError(message: string, code: HipError["code"] = "hipErrorInvalidValue"): HipError {
  return new HipError(code, "graph", message);
}

/** The action for a command that is captured. */
export function actionFor(task: Task): NodeAction {
  const types: Record<TaskCommand["kind"], "kernel" | "copy" | "fill" | "host" | "empty"> = {
    launch: "kernel",
    supervised: "kernel",
    deferred: "kernel",
    library: "kernel",
    copy: "copy",
    copyRegion: "copy",
    fill: "fill",
    host: "host",
    conditional: "host",
    empty: "empty",
  };
  const type = types[task.command.kind];
  return type === "empty" ? { type } : { type, tasks: [task], route: type === "copy" ? routeOf(task) : undefined };
}

/** Between which kinds of memory a copy goes, and whether it is of a box. */
export function routeOf({ command, accesses }: Task): string | undefined {
  if (command.kind !== "copy" && command.kind !== "copyRegion") return nameOf(command).replace(/^copy /, "");
  const [from, to] = [command.from, command.to].map((end) => {
    if (typeof end !== "number" && "array" in end) return "array";
    const address = typeof end === "number" ? end : end.address;
    const kinds = accesses.map(({ resource }) => resource.context.allocations.find(address)?.kind);
    return kinds.some((kind) => kind === "device" || kind === "global" || kind === "managed") ? "device" : "host";
  });
  return `${from} to ${to}${command.kind === "copy" ? "" : ", of a region"}`;
}

export class WorkNode {
  readonly dependencies = new Set<WorkNode>();
  readonly dependents = new Set<WorkNode>();

  constructor(
    readonly graph: WorkGraph,
    /** Counts from 0 in the order in which nodes were added. */
    readonly id: number,
    public action: NodeAction,
  ) {}

  /** "node 3 (kernel saxpy)". */
  toString(): string {
    const { action } = this;
    const task = action.type === "kernel" ? action.tasks[0] : undefined;
    return `node ${this.id} (${action.type}${task === undefined ? "" : ` ${nameOf(task.command)}`})`;
  }
}

export class WorkGraph {
  /** In the order in which they were added. */
  readonly nodes = new Set<WorkNode>();
  private nextId = 0;

  constructor(readonly context: Context) {}

  /** The graph keeps alive whatever the action uses. */
  add(action: NodeAction, dependencies: Iterable<WorkNode>): WorkNode {
    const node = new WorkNode(this, this.nextId++, action);
    for (const resource of resourcesOf(action)) resource.retain();
    this.nodes.add(node);
    const { order } = this.context;
    if (order !== undefined)
      for (const part of [action, ...tasksOf(action).map(({ command }) => command)]) order.noteMade(part);
    for (const dependency of dependencies) this.addEdge(dependency, node);
    return node;
  }

  setAction(node: WorkNode, action: NodeAction): void {
    for (const resource of resourcesOf(action)) resource.retain();
    releaseActions([node.action]);
    node.action = action;
  }

  /** Gives a conditional node another condition. It keeps its bodies. */
  setCondition(node: WorkNode, condition: Condition): void {
    if (node.action.type !== "conditional") return;
    condition.resource.retain();
    node.action.condition.resource.release();
    node.action = { ...node.action, condition };
  }

  remove(node: WorkNode): void {
    for (const dependency of node.dependencies) this.removeEdge(dependency, node);
    for (const dependent of node.dependents) this.removeEdge(node, dependent);
    this.nodes.delete(node);
    releaseActions([node.action]);
  }

  /** A cycle is found when the graph is sorted. */
  addEdge(from: WorkNode, to: WorkNode): void {
    to.dependencies.add(from);
    from.dependents.add(to);
  }

  removeEdge(from: WorkNode, to: WorkNode): void {
    to.dependencies.delete(from);
    from.dependents.delete(to);
  }

  /** A copy, child graphs included. `twins` is told the copy of every node. */
  clone(twins = new Map<WorkNode, WorkNode>()): WorkGraph {
    const pending: [WorkGraph, WorkGraph][] = [];
    const copyLater = (original: WorkGraph): WorkGraph => {
      const copy = new WorkGraph(original.context);
      pending.push([original, copy]);
      return copy;
    };
    const root = copyLater(this);
    for (const [original, copy] of pending) {
      for (const node of original.nodes) {
        let { action } = node;
        if (action.type === "child") action = { ...action, graph: copyLater(action.graph) };
        else if (action.type === "conditional") action = { ...action, bodies: action.bodies.map(copyLater) };
        copy.nextId = node.id;
        twins.set(node, copy.add(action, []));
      }
      for (const node of original.nodes) {
        for (const dependency of node.dependencies) copy.addEdge(twins.get(dependency)!, twins.get(node)!);
      }
    }
    return root;
  }

  /** The nodes, each after its dependencies. */
  sorted(): WorkNode[] {
    const waiting = new Map(Array.from(this.nodes, (node) => [node, node.dependencies.size]));
    const order = [...this.nodes].filter((node) => node.dependencies.size === 0);
    for (const node of order) {
      waiting.delete(node);
      for (const dependent of node.dependents) {
        waiting.set(dependent, waiting.get(dependent)! - 1);
        if (waiting.get(dependent) === 0) order.push(dependent);
      }
    }
    if (waiting.size > 0) throw cycleError(waiting);
    return order;
  }

  dispose(): void {
    releaseActions(Array.from(this.nodes, (node) => node.action));
    this.nodes.clear();
  }
}

/** Every stuck node has a stuck dependency, so following those must come round. */
function cycleError(stuck: ReadonlyMap<WorkNode, unknown>): HipError {
  const path = new Set<WorkNode>();
  let [node] = stuck.keys();
  while (!path.has(node!)) {
    path.add(node!);
    node = [...node!.dependencies].find((dependency) => stuck.has(dependency));
  }
  const cycle = [...path].slice([...path].indexOf(node!));
  const shown = cycle.length > 8 ? [...cycle.slice(0, 8), "…"] : cycle;
  return graphError(`The graph has a cycle, in which each node waits for the next: ${[...shown, node].join(", ")}`);
}

function resourcesOf(action: NodeAction): Resource[] {
  if ("event" in action) return [action.event.resource];
  if (action.type === "conditional") return [action.condition.resource];
  const resources = tasksOf(action).flatMap((task) => task.accesses.map((access) => access.resource));
  return "allocation" in action ? [action.allocation.resource, ...resources] : resources;
}

function releaseActions(actions: NodeAction[]): void {
  for (const action of actions) {
    for (const resource of resourcesOf(action)) resource.release();
    for (const { nodes } of graphsIn(action)) {
      for (const node of nodes) actions.push(node.action);
      nodes.clear();
    }
  }
}
