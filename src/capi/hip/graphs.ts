// Graphs as wholes: their edges, their executables, and the objects that they keep alive.
import { writeFile } from "node:fs/promises";
import { HipError, messageOf } from "../../base/errors.js";
import { toDot } from "../../runtime/graph/dot.js";
import { updateError } from "../../runtime/graph/executable.js";
import type { WorkNode } from "../../runtime/graph/graph.js";
import {
  array,
  type CType,
  charPointer,
  converted,
  enumeration,
  flagsOf,
  named,
  noFlags,
  optional,
  orElse,
  out,
  pointer,
  type Reference,
  raw,
  size,
  struct,
  text,
  uchar,
  uint,
  ulonglong,
} from "../bridge/c-types.js";
import { type ApiFunction, api, check } from "./define.js";
import { nodeList } from "./graph-nodes.js";
import { Graph, GraphExec, GraphNode, hasMemoryNodes, UserObject } from "./state/graph.js";
import { handleOf, handlePointer, orNull } from "./state/handles.js";
import { HostThread } from "./state/thread.js";
import { driverWord, exec, graph, hostFunction, node, stream, streamPointer, uncapturedStream } from "./types.js";

export const instantiateFlags = enumeration("hipGraphInstantiateFlags", "hipGraphInstantiateFlag", {
  AutoFreeOnLaunch: 1,
  Upload: 2,
  DeviceLaunch: 4,
  UseNodePriority: 8,
});
export const dotFlags = enumeration("hipGraphDebugDotFlags", "hipGraphDebugDotFlags", {
  Verbose: 1,
  KernelNodeParams: 4,
  MemcpyNodeParams: 8,
  MemsetNodeParams: 16,
  HostNodeParams: 32,
  EventNodeParams: 64,
  ExtSemasSignalNodeParams: 128,
  ExtSemasWaitNodeParams: 256,
  KernelNodeAttributes: 512,
  Handles: 1024,
});
export const objectFlags = enumeration("hipUserObjectFlags", "hipUserObject", { NoDestructorSync: 1 });
export const retainFlags = enumeration("hipUserObjectRetainFlags", "hipGraphUserObject", { Move: 1 });
export const edgeData = struct(
  { from_port: uchar, to_port: uchar, type: uchar, reserved: array(uchar, 5) },
  "hipGraphEdgeData",
);

const updateResult = enumeration("hipGraphExecUpdateResult", "hipGraphExecUpdate", [
  ...["Success", "Error", "ErrorTopologyChanged", "ErrorNodeTypeChanged", "ErrorFunctionChanged"],
  ...["ErrorParametersChanged", "ErrorNotSupported", "ErrorUnsupportedFunctionChange"],
] as const);
const refusals = {
  topology: "ErrorTopologyChanged",
  nodeType: "ErrorNodeTypeChanged",
  parameters: "ErrorParametersChanged",
} as const;
export const updateInfo = struct(
  { result: updateResult, errorNode: node, errorFromNode: node },
  "cudaGraphExecUpdateResultInfo",
);

const instantiateResult = enumeration("hipGraphInstantiateResult", "hipGraphInstantiate", [
  ...["Success", "Error", "InvalidStructure", "NodeOperationNotSupported", "MultipleDevicesNotSupported"],
] as const);
const instantiateParameters = struct(
  {
    flags: ulonglong,
    uploadStream: streamPointer,
    errNode_out: named(pointer, "hipGraphNode_t"),
    result_out: raw(instantiateResult),
  },
  "hipGraphInstantiateParams",
);

function instantiate(graph: Graph, flags: number): GraphExec {
  const { AutoFreeOnLaunch, DeviceLaunch } = instantiateFlags.values;
  HostThread.current.checkNoCudaCapture();
  check(flags < 16, `The flags ${flags} are unknown`);
  check(!(flags & DeviceLaunch), "A kernel cannot launch a graph", "hipErrorNotSupported");
  check(
    graph.executables === 0 || !hasMemoryNodes(graph.work),
    "A graph that allocates has one executable",
    "hipErrorNotSupported",
  );
  return new GraphExec(graph, flags, (flags & AutoFreeOnLaunch) !== 0);
}

/** With no list, counts the items. With one, fills what room `count` gives, and then says how many there are in it. */
function giveLists(
  count: Reference<number>,
  ...lists: [Reference<GraphNode | undefined> | undefined, readonly WorkNode[]][]
): void {
  const total = lists[0]![1].length;
  const room = lists[0]![0] === undefined ? total : count.get();
  for (const [list, nodes] of lists) {
    for (let index = 0; list !== undefined && index < room; index++)
      list.set(nodes[index] && GraphNode.of(nodes[index]!), index);
  }
  count.set(Math.min(room, total));
}

const resultList = optional(orNull(node));

function lister<Owner>(owner: CType<Owner>, nodesOf: (owner: Owner) => Iterable<WorkNode>): ApiFunction {
  return api({ owner, list: resultList, count: out(size) }, ({ owner, list, count }) => {
    const nodes = [...nodesOf(owner)];
    check(list === undefined || count.get() > 0 || nodes.length === 0, "The list has no room");
    giveLists(count, [list, nodes]);
  });
}

function edgeChanger(isAdding: boolean): ApiFunction {
  return api({ graph, from: nodeList, to: nodeList, count: size }, ({ graph: { work }, from, to, count }) => {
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

const userObject = handleOf(handlePointer("hipUserObject_t", "hipUserObject"), UserObject);

function checkCount(count: number): number {
  check(count > 0 && count < 2 ** 31, `${count} is no number of references`);
  return count;
}

const references = orElse(
  converted(uint, checkCount, (count) => count),
  1,
);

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
    if (work.action.type === "child") Graph.of(work.action.graph).closeAll();
    work.graph.remove(work);
    node.close();
  }),
  hipGraphDebugDotPrint: api({ graph, path: text, flags: uint }, ({ graph, path }) =>
    writeFile(path, toDot(graph.work)).catch((cause) => {
      throw new HipError("hipErrorOperatingSystem", "not-found", `Cannot write ${path}: ${messageOf(cause)}`, {
        cause,
      });
    }),
  ),

  hipGraphGetNodes: lister(graph, ({ work }) => work.nodes),
  hipGraphGetRootNodes: lister(graph, ({ work }) => [...work.nodes].filter((each) => each.dependencies.size === 0)),
  hipGraphNodeGetDependencies: lister(node, ({ work }) => work.dependencies),
  hipGraphNodeGetDependentNodes: lister(node, ({ work }) => work.dependents),
  hipGraphGetEdges: api({ graph, from: resultList, to: resultList, count: out(size) }, ({ graph, from, to, count }) => {
    check((from === undefined) === (to === undefined), "One list is null and the other is not");
    const edges = [...graph.work.nodes].flatMap((after) =>
      Array.from(after.dependencies, (before) => [before, after] as const),
    );
    giveLists(count, [from, edges.map(([before]) => before)], [to, edges.map(([, after]) => after)]);
  }),
  hipGraphAddDependencies: edgeChanger(true),
  hipGraphRemoveDependencies: edgeChanger(false),

  hipGraphInstantiate: api(
    { result: out(exec), graph, errorNode: resultList, log: charPointer, room: size },
    ({ result, graph }) => result.set(instantiate(graph, 0)),
  ),
  hipGraphInstantiateWithFlags: api(
    { result: out(exec), graph, flags: orElse(ulonglong, 0) },
    ({ result, graph, flags }) => {
      check(!(flags & instantiateFlags.values.Upload), "An upload needs a stream");
      result.set(instantiate(graph, flags));
    },
  ),
  hipGraphInstantiateWithParams: api(
    { result: out(exec), graph, parameters: out(instantiateParameters) },
    ({ result, graph, parameters }) => {
      const { flags, uploadStream } = parameters.get();
      parameters.set({ flags, uploadStream, result_out: instantiateResult.values.Error });
      result.set(instantiate(graph, flags));
      parameters.set({ flags, uploadStream, result_out: instantiateResult.values.Success });
    },
  ),
  // An upload is something that instantiation did, and no property of the executable.
  hipGraphExecGetFlags: api({ exec, flags: out(driverWord) }, ({ exec, flags }) =>
    flags.set(exec.flags & ~instantiateFlags.values.Upload),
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
    ({ exec, graph, errorNode, result }) => {
      const refusal = exec.update(graph);
      errorNode.set(refusal?.node && GraphNode.of(refusal.node));
      result.set(refusal === undefined ? "Success" : refusals[refusal.reason]);
      if (refusal !== undefined) throw updateError(refusal);
    },
  ),

  hipUserObjectCreate: api(
    {
      result: out(userObject),
      data: pointer,
      destructor: hostFunction,
      count: { ...references, fallback: undefined },
      flags: uint,
    },
    ({ result, data, destructor, count, flags }, { program }) => {
      check(flags === objectFlags.values.NoDestructorSync, "The flags must be hipUserObjectNoDestructorSync");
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
    { graph, object: userObject, count: references, flags: orElse(flagsOf({ mask: 1 }), 0) },
    (call) => {
      if (call.flags !== retainFlags.values.Move) call.object.references += call.count;
      call.graph.retained.add(call.object, call.count);
    },
  ),
  hipGraphReleaseUserObject: api({ graph, object: userObject, count: references }, ({ graph, object, count }) => {
    const released = Math.min(count, graph.retained.counts.get(object) ?? 0);
    graph.retained.add(object, -released);
    return object.release(released);
  }),
};
