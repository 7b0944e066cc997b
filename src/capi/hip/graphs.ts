// Graphs as wholes: their edges, their executables, and the objects that they keep alive.
import { writeFile } from "node:fs/promises";
import { HipError, messageOf } from "../../base/errors.js";
import { toDot } from "../../runtime/graph/dot.js";
import { updateError } from "../../runtime/graph/executable.js";
import { graphsIn, type WorkNode } from "../../runtime/graph/graph.js";
import {
  type CType,
  converted,
  flagsOf,
  ifPresent,
  int,
  noFlags,
  optional,
  out,
  pointer,
  type Reference,
  size,
  struct,
  text,
  uint,
  type ValueOf,
  type ValuesOf,
} from "../bridge/c-types.js";
import { checkConditions } from "./conditions.js";
import { type ApiFunction, api, check } from "./define.js";
import { nodeList } from "./graph-nodes.js";
import { Graph, GraphExec, GraphNode, hasConditionalNodes, hasMemoryNodes, UserObject } from "./state/graph.js";
import { handleOf, orNull } from "./state/handles.js";
import { HostThread } from "./state/thread.js";
import { edgeData, enumerated, exec, graph, hostFunction, node, stream, uncapturedStream } from "./types.js";

const instantiateFlags = { AutoFreeOnLaunch: 1, Upload: 2, DeviceLaunch: 4 } as const;
const [noDestructorSync, movesReferences] = [1, 1];

const updateResult = enumerated("GraphExecUpdate", [
  "Success",
  "ErrorTopologyChanged",
  "ErrorNodeTypeChanged",
  "ErrorParametersChanged",
]);
const refusals = {
  topology: "ErrorTopologyChanged",
  nodeType: "ErrorNodeTypeChanged",
  parameters: "ErrorParametersChanged",
} as const;
const updateInfo = struct({ result: updateResult, errorNode: orNull(node) });

const instantiateResult = { Success: 0, Error: 1 } as const;
const instantiateParameters = struct({
  flags: size,
  uploadStream: ifPresent(pointer, 0),
  hUploadStream: ifPresent(pointer, 0),
  result_out: int,
});

function instantiate(graph: Graph, flags: number): GraphExec {
  const { AutoFreeOnLaunch, DeviceLaunch } = instantiateFlags;
  HostThread.current.checkNoCudaCapture();
  check(flags < 16, `The flags ${flags} are unknown`);
  check(!(flags & DeviceLaunch), "A kernel cannot launch a graph", "hipErrorNotSupported");
  check(
    graph.executables === 0 || !hasMemoryNodes(graph.work),
    "A graph that allocates has one executable",
    "hipErrorNotSupported",
  );
  checkConditions(graph);
  return new GraphExec(graph, flags, (flags & AutoFreeOnLaunch) !== 0);
}

/** With no list, counts the items. With one, fills what room `count` gives. Sets and returns the number. */
function giveLists(
  count: Reference<number>,
  ...lists: [Reference<GraphNode | undefined> | undefined, readonly WorkNode[]][]
): number {
  const total = lists[0]![1].length;
  const room = lists[0]![0] === undefined ? total : count.get();
  for (const [list, nodes] of lists) {
    for (let index = 0; list !== undefined && index < room; index++)
      list.set(nodes[index] && GraphNode.of(nodes[index]!), index);
  }
  count.set(Math.min(room, total));
  return Math.min(room, total);
}

const resultList = optional(orNull(node));

/** Edges have no data, so room for it is cleared. */
const edgeList = { edges: optional(edgeData) };

function clearEdges({ edges }: Partial<ValuesOf<typeof edgeList>>, count: number): void {
  for (let index = 0; edges !== undefined && index < count; index++) edges.set({}, index);
}

/** The functions that are about edges take their data too in CUDA, and `extra` is then the parameter for that. */
type EdgeParameters = Record<never, never> | typeof edgeList;

function lister<Owner>(
  owner: CType<Owner>,
  nodesOf: (owner: Owner) => Iterable<WorkNode>,
  extra: EdgeParameters = {},
): ApiFunction {
  return api({ owner, list: resultList, ...extra, count: out(size) }, (call) => {
    const { list, count } = call;
    const nodes = [...nodesOf(call.owner)];
    check(list === undefined || count.get() > 0 || nodes.length === 0, "The list has no room");
    clearEdges(call as Partial<ValuesOf<typeof edgeList>>, giveLists(count, [list, nodes]));
  });
}

function edgeLister(extra: EdgeParameters): ApiFunction {
  return api({ graph, from: resultList, to: resultList, ...extra, count: out(size) }, (call) => {
    const { graph, from, to, count } = call;
    check((from === undefined) === (to === undefined), "One list is null and the other is not");
    const edges = [...graph.work.nodes].flatMap((after) =>
      Array.from(after.dependencies, (before) => [before, after] as const),
    );
    const given = giveLists(count, [from, edges.map(([before]) => before)], [to, edges.map(([, after]) => after)]);
    clearEdges(call as Partial<ValuesOf<typeof edgeList>>, given);
  });
}

function edgeChanger(isAdding: boolean, extra: EdgeParameters): ApiFunction {
  return api({ graph, from: nodeList, to: nodeList, ...extra, count: size }, ({ graph: { work }, from, to, count }) => {
    check(count === 0 || (from && to), "A list of nodes is null");
    check(
      isAdding || count === 0 || !hasMemoryNodes(work),
      "A graph that allocates keeps its edges",
      "hipErrorNotSupported",
    );
    for (let index = 0; index < count; index++) {
      const [before, after] = [from!.get(index).work, to!.get(index).work];
      check(before.graph === work && after.graph === work && before !== after, "An edge joins two nodes of the graph");
      check(after.dependencies.has(before) !== isAdding, `The edge ${isAdding ? "is already" : "is not"} in the graph`);
      if (isAdding) work.addEdge(before, after);
      else work.removeEdge(before, after);
    }
  });
}

function edgeFunctions(prefix: string, extra: EdgeParameters): Record<string, ApiFunction> {
  return {
    [`${prefix}NodeGetDependencies`]: lister(node, ({ work }) => work.dependencies, extra),
    [`${prefix}NodeGetDependentNodes`]: lister(node, ({ work }) => work.dependents, extra),
    [`${prefix}GetEdges`]: edgeLister(extra),
    [`${prefix}AddDependencies`]: edgeChanger(true, extra),
    [`${prefix}RemoveDependencies`]: edgeChanger(false, extra),
  };
}

function update(exec: GraphExec, graph: Graph, report: (info: ValueOf<typeof updateInfo>) => void): void {
  const refusal = exec.update(graph);
  const errorNode = refusal?.node && GraphNode.of(refusal.node);
  report({ result: refusal === undefined ? "Success" : refusals[refusal.reason], errorNode });
  if (refusal !== undefined) throw updateError(refusal);
}

const instantiateWithFlags = api({ result: out(exec), graph, flags: size }, ({ result, graph, flags }) => {
  check(!(flags & instantiateFlags.Upload), "An upload needs a stream");
  result.set(instantiate(graph, flags));
});

const userObject = handleOf(UserObject);

function checkCount(count: number): number {
  check(count > 0 && count < 2 ** 31, `${count} is no number of references`);
  return count;
}

const references = converted(uint, checkCount, (count) => count);

export const functions = {
  hipGraphCreate: api({ result: out(graph), flags: noFlags }, ({ result }, { selectedDevice }) =>
    result.set(Graph.create(selectedDevice)),
  ),
  hipGraphDestroy: api({ graph }, ({ graph }, { program }) => {
    check(!graph.isChild, "A child graph belongs to its node");
    check(
      ![...program.captures].some((capture) => capture.graph === graph),
      "The graph is being captured",
      "hipErrorIllegalState",
    );
    return graph.destroy();
  }),
  hipGraphClone: api({ result: out(graph), graph }, ({ result, graph }) => {
    check(!hasMemoryNodes(graph.work), "A graph that allocates cannot be cloned", "hipErrorNotSupported");
    check(!hasConditionalNodes(graph.work), "A graph with conditional nodes cannot be cloned", "hipErrorNotSupported");
    result.set(graph.clone());
  }),
  hipGraphNodeFindInClone: api({ result: out(node), node, clone: graph }, ({ result, node, clone }) => {
    const twin = clone.twins?.get(node.work);
    check(twin?.graph.nodes.has(twin), "The node has no twin in that graph");
    result.set(GraphNode.of(twin!));
  }),
  hipGraphDestroyNode: api({ node }, ({ node }) => {
    const { work } = node;
    check(!hasMemoryNodes(work.graph), "A graph that allocates keeps its nodes", "hipErrorNotSupported");
    for (const nested of graphsIn(work.action)) Graph.of(nested).closeAll();
    work.graph.remove(work);
    node.close();
  }),
  hipGraphDebugDotPrint: api({ graph, path: text, flags: uint }, ({ graph, path, flags }) =>
    writeFile(path, toDot(graph.work, flags !== 0)).catch((cause) => {
      throw new HipError("hipErrorOperatingSystem", "not-found", `Cannot write ${path}: ${messageOf(cause)}`, {
        cause,
      });
    }),
  ),

  hipGraphGetNodes: lister(graph, ({ work }) => work.nodes),
  hipGraphGetRootNodes: lister(graph, ({ work }) => [...work.nodes].filter((each) => each.dependencies.size === 0)),
  ...edgeFunctions("hipGraph", {}),
  ...edgeFunctions("cudaGraph", edgeList),

  hipGraphInstantiate: api(
    { result: out(exec), graph, errorNode: resultList, log: pointer, room: size },
    ({ result, graph }) => result.set(instantiate(graph, 0)),
  ),
  hipGraphInstantiateWithFlags: instantiateWithFlags,
  cudaGraphInstantiate: instantiateWithFlags,
  hipGraphInstantiateWithParams: api(
    { result: out(exec), graph, parameters: out(instantiateParameters) },
    ({ result, graph, parameters }) => {
      const given = parameters.get();
      parameters.set({ ...given, result_out: instantiateResult.Error });
      result.set(instantiate(graph, given.flags));
      parameters.set({ ...given, result_out: instantiateResult.Success });
    },
  ),
  // An upload is something that instantiation did, and no property of the executable.
  hipGraphExecGetFlags: api({ exec, flags: out(size) }, ({ exec, flags }) =>
    flags.set(exec.flags & ~instantiateFlags.Upload),
  ),
  // An executable is where it has to be from the start.
  hipGraphUpload: api({ exec, stream: uncapturedStream }, () => {}),
  hipGraphLaunch: api({ exec, stream }, ({ exec, stream }) => exec.launch(stream)),
  hipGraphExecDestroy: api({ exec }, ({ exec }, thread) => {
    thread.checkNoCudaCapture();
    return exec.destroy();
  }),
  hipGraphExecUpdate: api(
    { exec, graph, errorNode: out(orNull(node)), result: out(updateResult) },
    ({ exec, graph, errorNode, result }) =>
      update(exec, graph, (info) => {
        errorNode.set(info.errorNode);
        result.set(info.result);
      }),
  ),
  cudaGraphExecUpdate: api({ exec, graph, info: out(updateInfo) }, (call) =>
    update(call.exec, call.graph, (info) => call.info.set(info)),
  ),

  hipUserObjectCreate: api(
    {
      result: out(userObject),
      data: pointer,
      destructor: hostFunction,
      count: references,
      flags: uint,
    },
    ({ result, data, destructor, count, flags }, { program }) => {
      check(flags === noDestructorSync, "The flags must be hipUserObjectNoDestructorSync");
      result.set(new UserObject(program, [destructor, data], count));
    },
  ),
  hipUserObjectRetain: api({ object: userObject, count: references }, ({ object, count }) => {
    object.references += count;
  }),
  hipUserObjectRelease: api({ object: userObject, count: references }, ({ object, count }) => {
    check(count <= object.references, "The object has fewer references");
    return object.release(count);
  }),
  hipGraphRetainUserObject: api(
    { graph, object: userObject, count: references, flags: flagsOf(movesReferences) },
    (call) => {
      if (call.flags !== movesReferences) call.object.references += call.count;
      call.graph.retained.add(call.object, call.count);
    },
  ),
  hipGraphReleaseUserObject: api({ graph, object: userObject, count: references }, ({ graph, object, count }) => {
    const released = Math.min(count, graph.retained.counts.get(object) ?? 0);
    graph.retained.add(object, -released);
    return object.release(released);
  }),
};
