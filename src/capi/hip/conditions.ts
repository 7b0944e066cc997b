// Conditional nodes, and the handles through which kernels steer them.
import { Condition } from "../../runtime/graph/condition.js";
import { graphsIn, type NodeAction, type NodeType, WorkGraph, withNested } from "../../runtime/graph/graph.js";
import { lend } from "../bridge/c-memory.js";
import { flagsOf, inPlace, out, pointer, size, struct, uint, type ValueOf, type ValuesOf } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { Graph, hasConditionalNodes } from "./state/graph.js";
import { orNull } from "./state/handles.js";
import { context, enumerated, graph } from "./types.js";

const assignsDefault = 1;
const forms = { If: "if", While: "while", Switch: "switch" } as const;
const mostBodies = { If: 2, While: 1, Switch: 2 ** 16 };
const typesInBodies: readonly NodeType[] = ["kernel", "copy", "fill", "empty", "child", "conditional"];

export const conditionalParameters = struct({
  handle: size,
  type: enumerated("GraphCondType", ["If", "While", "Switch"]),
  size: uint,
  phGraph_out: inPlace(pointer),
});

/** Makes the node's bodies, and tells the program their handles. */
export function conditionalAction(owner: Graph, parameters: ValueOf<typeof conditionalParameters>): NodeAction {
  const { handle, type, size: count, phGraph_out } = parameters;
  check(count >= 1 && count <= mostBodies[type], `A node of the type ${type} cannot have ${count} bodies`);
  const made = owner.findCondition(handle);
  check(made, "The handle was not made for this graph");
  check(!made.isUsed, "Another node has the handle");
  made.isUsed = true;
  const bodies = Array.from({ length: count }, () => new WorkGraph(owner.work.context));
  const handles = bodies.map((body) => BigInt(Object.assign(Graph.of(body), { parent: owner }).handle));
  phGraph_out.set(lend(bodies, BigUint64Array.from(handles)));
  return { type: "conditional", form: forms[type], condition: made.condition, bodies };
}

/** Throws unless CUDA's rules for conditional nodes let the graph be instantiated. */
export function checkConditions(root: Graph): void {
  check(root.parent === undefined, "A conditional node's body cannot be instantiated alone", "hipErrorNotSupported");
  const isFirst = root.executables === 0 || !hasConditionalNodes(root.work);
  check(isFirst, "A graph with a conditional node has one executable", "hipErrorNotSupported");
  const all = withNested(root.work);
  const handles = all.flatMap((work) => [...Graph.of(work).conditions.values()]);
  check(
    handles.every(({ isUsed }) => isUsed),
    "A conditional handle has no node",
  );
  const bodies = [...root.work.nodes].flatMap(({ action }) => (action.type === "conditional" ? graphsIn(action) : []));
  for (const node of bodies.flatMap(withNested).flatMap(({ nodes }) => [...nodes])) {
    check(typesInBodies.includes(node.action.type), `A conditional node's body cannot hold ${node}`);
  }
}

const [leading, trailing] = [
  { result: out(size), graph },
  { initialValue: uint, flags: flagsOf(assignsDefault) },
];

function createHandle({ result, graph, initialValue, flags }: ValuesOf<typeof leading & typeof trailing>): void {
  const condition = new Condition(graph.work.context, flags === assignsDefault ? initialValue : undefined);
  graph.conditions.set(condition.address, { condition, isUsed: false });
  result.set(condition.address);
}

export const functions = {
  cudaGraphConditionalHandleCreate: api({ ...leading, ...trailing }, createHandle),
  cuGraphConditionalHandleCreate: api({ ...leading, context: orNull(context), ...trailing }, createHandle),
};
