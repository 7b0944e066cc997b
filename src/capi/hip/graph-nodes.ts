// The kinds of node. For each: how it is added, read back, and changed in a graph or in an executable.

import type { NodeAction, NodeType, WorkNode } from "../../runtime/graph/graph.js";
import { lend } from "../bridge/c-memory.js";
import {
  anonymous,
  type CType,
  type Fields,
  ifPresent,
  inPlace,
  input,
  nonNull,
  optional,
  out,
  pointer,
  Reference,
  size,
  struct,
  uint,
  union,
  type ValueOf,
  type ValuesOf,
  type Written,
} from "../bridge/c-types.js";
import { conditionalAction, conditionalParameters } from "./conditions.js";
import { commandOf, cooperates, withCooperation } from "./cooperation.js";
import { copyFromSymbol, copyToSymbol, fromSymbol, plain, plainCopy, toSymbol } from "./copies.js";
import { boxCopy, boxOf, copyOfBox, copyOfDriver, driverCopy, driverCopyOf } from "./copy-structs.js";
import { type Copy, copyAction } from "./copying.js";
import { type ApiFunction, api, check } from "./define.js";
import { type Fill, fillAction, fillParameters } from "./fills.js";
import { argumentList, type Launch, launchAction, launchByHandle, spreadShape } from "./launches.js";
import { addAllocation, allocationParameters, deviceAt, freeAction } from "./pools.js";
import { DeviceContext } from "./state/contexts.js";
import {
  Graph,
  GraphAllocation,
  type GraphExec,
  GraphNode,
  hasConditionalNodes,
  hasMemoryNodes,
} from "./state/graph.js";
import { findHandled, handleOf, orNull } from "./state/handles.js";
import { functionAt, LibraryKernel } from "./state/libraries.js";
import { Event } from "./state/stream.js";
import type { HostThread } from "./state/thread.js";
import { type HostCall, hostAction } from "./streams.js";
import { context, dim3, enumerated, exec, graph, hostFunction, launchable, node } from "./types.js";

export const nodeType = enumerated("GraphNodeType", [
  ...["Kernel", "Memcpy", "Memset", "Host", "Graph", "Empty", "WaitEvent", "EventRecord", "MemAlloc", "MemFree"],
  ...["MemcpyFromSymbol", "MemcpyToSymbol", "Conditional"],
]);

const typeNames: Readonly<Record<NodeType, ValueOf<typeof nodeType>>> = {
  kernel: "Kernel",
  copy: "Memcpy",
  fill: "Memset",
  host: "Host",
  child: "Graph",
  empty: "Empty",
  eventWait: "WaitEvent",
  eventRecord: "EventRecord",
  allocation: "MemAlloc",
  free: "MemFree",
  conditional: "Conditional",
};

export const nodeList = optional(node);

/** Distinct nodes of the graph. */
export function nodesOf(graph: Graph, list: Reference<GraphNode> | undefined, count: number): WorkNode[] {
  check(count === 0 || (list && count <= graph.work.nodes.size), "The list of nodes is null or too long");
  const nodes = list?.list(count).map(({ work }) => work) ?? [];
  check(
    nodes.every((each) => each.graph === graph.work),
    "A node is of another graph",
  );
  check(new Set(nodes).size === count, "A node is listed twice");
  return nodes;
}

const placement = { result: out(node), graph, dependencies: nodeList, count: size };
type Placement = ValuesOf<typeof placement>;

function add({ result, graph, dependencies, count }: Placement, make: () => NodeAction): void {
  const before = nodesOf(graph, dependencies, count);
  result.set(GraphNode.of(graph.work.add(make(), before)));
}

function actionOf<Type extends NodeType>(node: GraphNode, type: Type): NodeAction & { readonly type: Type } {
  check(node.work.action.type === type, `The node's type is ${node.work.action.type}, not ${type}`);
  return node.work.action as NodeAction & { readonly type: Type };
}

function setInGraph(node: GraphNode, action: NodeAction): void {
  const was = actionOf(node, action.type);
  node.work.graph.setAction(node.work, withCooperation(action, cooperates(was)));
}

function setInExec(exec: GraphExec, { work }: GraphNode, given: NodeAction): void {
  const was = exec.disabled.get(work) ?? exec.executable.actionOf(work);
  const action = withCooperation(given, cooperates(was));
  check(was.type === action.type, `The node's type is ${was.type}, not ${action.type}`);
  if (exec.disabled.has(work)) exec.disabled.set(work, action);
  else {
    if (was.type === "copy" && action.type === "copy") {
      check(was.route === action.route && action.tasks.length > 0, "A copy must stay between the same kinds of memory");
    }
    exec.executable.setAction(work, action);
  }
}

type Make<Parameters extends Fields> = (values: ValuesOf<Parameters>, thread: HostThread) => NodeAction;

/** The functions to add such a node, to change it in a graph, and to change it in an executable. */
function kindOfNode<Parameters extends Fields>(
  [adding, setting, settingInExec]: readonly [string, string, string],
  parameters: Parameters,
  make: Make<Parameters>,
  trailing: Fields = {},
): Record<string, ApiFunction> {
  const made = (values: unknown, thread: HostThread): NodeAction => make(values as ValuesOf<Parameters>, thread);
  const given: Fields = parameters;
  return {
    [adding]: api({ ...placement, ...given, ...trailing }, (call, thread) => add(call, () => made(call, thread))),
    [setting]: api({ node, ...given }, (call, thread) => setInGraph(call.node, made(call, thread))),
    [settingInExec]: api({ exec, node, ...given, ...trailing }, (call, thread) =>
      setInExec(call.exec, call.node, made(call, thread)),
    ),
  };
}

function namesFor(kind: string, suffix = "", prefix = "hipGraph"): [string, string, string] {
  return [
    `${prefix}Add${kind}Node${suffix}`,
    `${prefix}${kind}NodeSetParams${suffix}`,
    `${prefix}Exec${kind}NodeSetParams${suffix}`,
  ];
}

function getter<Value, Type extends NodeType>(
  type: Type,
  result: CType<Value>,
  pick: (action: NodeAction & { readonly type: Type }) => Written<Value>,
): ApiFunction {
  return api({ node, result: out(result) }, ({ node, result }) => result.set(pick(actionOf(node, type))));
}

const kernelParameters = struct({
  func: pointer,
  gridDim: dim3,
  blockDim: dim3,
  sharedMemBytes: uint,
  kernelParams: argumentList,
  extra: argumentList,
});
const driverKernelParameters = struct({
  func: orNull(launchable),
  ...spreadShape,
  kernelParams: argumentList,
  extra: argumentList,
  // These two count only if `func` is null, and otherwise may hold anything.
  kern: ifPresent(pointer, 0),
  ctx: ifPresent(pointer, 0),
});

function kernelAction(parameters: ValueOf<typeof kernelParameters>, { device }: HostThread): NodeAction {
  const { func, gridDim: grid, blockDim: block, sharedMemBytes: dynamicSharedBytes, kernelParams, extra } = parameters;
  const kernel = functionAt(func);
  return launchAction(device, {
    kernel,
    func,
    grid,
    block,
    dynamicSharedBytes,
    cooperative: false,
    kernelParams,
    extra,
  });
}

function driverKernelAction(parameters: ValueOf<typeof driverKernelParameters>, thread: HostThread): NodeAction {
  const { func, ctx } = parameters;
  const kern = func === undefined ? findHandled(parameters.kern, LibraryKernel) : undefined;
  const named = func ?? kern;
  check(named, "The node has no kernel", "hipErrorInvalidHandle");
  const context = func === undefined ? findHandled(ctx, DeviceContext) : undefined;
  const launch = launchByHandle(context && kern ? kern.functionIn(context) : named, parameters, false);
  return launchAction(context?.device ?? thread.selectedDevice, { ...launch, func: named.handle });
}

const argumentLists = new WeakMap<NodeAction, number>();

/** The address of a list of pointers to copies of the node's arguments, which last as long as its parameters. */
function argumentListOf(action: NodeAction): number {
  const known = argumentLists.get(action);
  if (known !== undefined) return known;
  const { kernel, args, argsOffset } = commandOf(action);
  const { parameters, argumentBytes } = kernel.signature;
  const copy = lend(action, new Uint8Array(args.view.buffer, argsOffset, argumentBytes));
  const list = lend(action, BigUint64Array.of(...parameters.map(({ offset }) => BigInt(copy + offset)), 0n));
  argumentLists.set(action, list);
  return list;
}

/** With the fields of both structs. The arguments are the node's own copies. */
function describeKernel(action: NodeAction & { readonly type: "kernel" }): Written<ValueOf<typeof kernelParameters>> {
  const { func, grid, block, dynamicSharedBytes } = action.parameters as Launch;
  const kernelParams = new Reference(pointer, argumentListOf(action));
  return { func, gridDim: grid, blockDim: block, sharedMemBytes: dynamicSharedBytes, kernelParams };
}

function describeDriverKernel(
  action: NodeAction & { readonly type: "kernel" },
): Written<ValueOf<typeof driverKernelParameters>> {
  const { kernel, func, grid, block } = action.parameters as Launch;
  const [[gridDimX, gridDimY, gridDimZ], [blockDimX, blockDimY, blockDimZ]] = [grid, block];
  const { module } = kernel;
  const owners = {
    kern: findHandled(func, LibraryKernel)?.handle,
    ctx: module?.device.contextResources.ownerOf(module).handle,
  };
  return {
    ...describeKernel(action),
    func: kernel,
    ...owners,
    gridDimX,
    gridDimY,
    gridDimZ,
    blockDimX,
    blockDimY,
    blockDimZ,
  };
}

function copyNode(copy: Copy, { program }: HostThread): NodeAction {
  return copyAction(program, copy);
}

function linearNode(copy: Copy, thread: HostThread): NodeAction {
  check(copy.size.widthBytes > 0, "A node cannot copy nothing");
  return copyNode(copy, thread);
}

function fillNode(fill: Fill, { program }: HostThread): NodeAction {
  check(fill.width > 0 && fill.height > 0, "A node cannot fill nothing");
  return fillAction(program, fill);
}

const hostParameters = struct({ fn: hostFunction, userData: pointer });
const event = handleOf(Event);

function eventNodes(kind: "Record" | "Wait"): Record<string, ApiFunction> {
  const type = `event${kind}` as const;
  const names = [
    `hipGraphAddEvent${kind}Node`,
    `hipGraphEvent${kind}NodeSetEvent`,
    `hipGraphExecEvent${kind}NodeSetEvent`,
  ] as const;
  return {
    ...kindOfNode(names, { event }, (call) => ({ type, event: call.event.point })),
    [`hipGraphEvent${kind}NodeGetEvent`]: getter(type, event, (action) => Event.of(action.event)),
  };
}

function childAction(child: Graph): NodeAction {
  check(!hasMemoryNodes(child.work), "A child graph cannot allocate or free", "hipErrorNotSupported");
  check(!hasConditionalNodes(child.work), "A child graph cannot have conditional nodes", "hipErrorNotSupported");
  return { type: "child", graph: child.work.clone() };
}

function addChild(place: Placement, child: Graph): void {
  add(place, () => childAction(child));
  if (child !== place.graph) child.retained.shareWith(place.graph.retained);
}

function setChildInGraph(node: GraphNode, child: Graph): void {
  actionOf(node, "child");
  setInGraph(node, childAction(child));
  const parent = Graph.of(node.work.graph);
  if (child !== parent) child.retained.shareWith(parent.retained);
}

function setChildInExec(exec: GraphExec, node: GraphNode, child: Graph): void {
  setInExec(exec, node, { type: "child", graph: child.work });
  child.retained.shareWith(exec.retained);
}

function addAllocationNode(
  place: Placement,
  described: Reference<ValueOf<typeof allocationParameters>>,
  { program }: HostThread,
): void {
  const parameters = described.get();
  const { poolProps, accessDescs, accessDescCount, bytesize } = parameters;
  check(poolProps.allocType === "Pinned" && bytesize > 0, "A node allocates some pinned memory");
  check(
    accessDescCount === 0 || (accessDescs && accessDescCount <= program.devices.length),
    "The list of devices is wrong",
  );
  for (const { location } of accessDescs?.list(accessDescCount) ?? []) deviceAt(program, location);
  const device = deviceAt(program, poolProps.location);
  const dptr = addAllocation(device, bytesize, parameters, (action) => add(place, () => action));
  described.set({ ...parameters, dptr });
}

const commonMembers = {
  host: hostParameters,
  graph: struct({ graph, ownership: ifPresent(enumerated("GraphChildGraphOwnership", ["Clone"]), "Clone") }),
  eventWait: struct({ event }),
  eventRecord: struct({ event }),
  alloc: inPlace(allocationParameters),
  free: struct({ dptr: pointer }),
  memset: fillParameters,
  conditional: ifPresent(conditionalParameters, undefined),
};
const runtimeMembers = { kernel: kernelParameters, memcpy: struct({ copyParams: boxCopy }) };
const driverMembers = { kernel: driverKernelParameters, memcpy: struct({ copyParams: driverCopy }) };

/** How to make the kinds of node that the runtime API and the driver API describe differently. */
type Makers<Members extends Fields> = Record<"Kernel" | "Memcpy", Make<Members>>;

/** The functions that take a struct which can describe any kind of node. */
function anyKindOfNode<Members extends Fields>(
  prefix: string,
  addingWithEdges: string,
  members: Members,
  makers: Makers<Members>,
): Record<string, ApiFunction> {
  const kinds = anonymous(union({ ...commonMembers, ...members })) as CType<ValuesOf<typeof commonMembers>>;
  const described = struct({ type: nodeType, of: kinds });
  const make = ({ type, of }: ValueOf<typeof described>, thread: HostThread): NodeAction => {
    if (type === "Kernel" || type === "Memcpy") return makers[type](of as ValuesOf<Members>, thread);
    if (type === "Memset") return fillNode(of.memset, thread);
    if (type === "Host") return hostAction(thread.program, of.host);
    if (type === "WaitEvent") return { type: "eventWait", event: of.eventWait.event.point };
    if (type === "EventRecord") return { type: "eventRecord", event: of.eventRecord.event.point };
    check(type === "Empty", `A node of the type ${type} cannot be made this way`);
    return { type: "empty" };
  };
  const addNode = (call: Placement & { parameters: ValueOf<typeof described> }, thread: HostThread): void => {
    const { parameters } = call;
    if (parameters.type === "MemFree") addFreeNode(call, parameters.of.free.dptr, thread);
    else if (parameters.type === "Graph") addChild(call, parameters.of.graph.graph);
    else if (parameters.type === "MemAlloc") addAllocationNode(call, parameters.of.alloc, thread);
    else if (parameters.type === "Conditional")
      add(call, () => conditionalAction(call.graph, parameters.of.conditional!));
    else add(call, () => make(parameters, thread));
  };
  const { count, ...beforeCount } = placement;
  return {
    [`${prefix}AddNode`]: api({ ...placement, parameters: input(described) }, addNode),
    [addingWithEdges]: api({ ...beforeCount, edges: pointer, count, parameters: input(described) }, addNode),
    [`${prefix}NodeSetParams`]: api({ node, parameters: input(described) }, ({ node, parameters }, thread) =>
      parameters.type === "Graph"
        ? setChildInGraph(node, parameters.of.graph.graph)
        : setInGraph(node, make(parameters, thread)),
    ),
    [`${prefix}ExecNodeSetParams`]: api(
      { exec, node, parameters: input(described) },
      ({ exec, node, parameters }, thread) =>
        parameters.type === "Graph"
          ? setChildInExec(exec, node, parameters.of.graph.graph)
          : setInExec(exec, node, make(parameters, thread)),
    ),
  };
}

function addFreeNode(place: Placement, address: number, { program }: HostThread): void {
  add(place, () => freeAction(program, place.graph.work, address));
}

const freeNode = api({ ...placement, address: pointer }, (call, thread) => addFreeNode(call, call.address, thread));
const ofContext = { context: orNull(context) };
const toggled: readonly NodeType[] = ["kernel", "copy", "fill"];

function checkToggled(exec: GraphExec, { work }: GraphNode): void {
  const { type } = exec.disabled.get(work) ?? exec.executable.actionOf(work);
  check(toggled.includes(type), "Only a kernel, a copy or a fill can be turned off");
}

export const functions = {
  hipGraphNodeGetType: api({ node, result: out(nodeType) }, ({ node, result }) =>
    result.set(typeNames[node.work.action.type]),
  ),
  hipGraphAddEmptyNode: api(placement, (place) => add(place, () => ({ type: "empty" }))),

  ...kindOfNode(namesFor("Kernel"), { parameters: input(kernelParameters) }, (call, thread) =>
    kernelAction(call.parameters, thread),
  ),
  hipGraphKernelNodeGetParams: getter("kernel", kernelParameters, describeKernel),
  ...kindOfNode(
    namesFor("Kernel", "", "cuGraph"),
    { parameters: input(driverKernelParameters) },
    ({ parameters }, thread) => driverKernelAction(parameters, thread),
  ),
  cuGraphKernelNodeGetParams: getter("kernel", driverKernelParameters, describeDriverKernel),

  ...kindOfNode(namesFor("Memcpy"), { copy: input(boxCopy) }, ({ copy }, thread) => copyNode(copyOfBox(copy), thread)),
  ...kindOfNode(namesFor("Memcpy", "1D"), plain, (call, thread) => linearNode(plainCopy(call), thread)),
  ...kindOfNode(namesFor("Memcpy", "ToSymbol"), toSymbol, (call, thread) =>
    linearNode(copyToSymbol(call, thread), thread),
  ),
  ...kindOfNode(namesFor("Memcpy", "FromSymbol"), fromSymbol, (call, thread) =>
    linearNode(copyFromSymbol(call, thread), thread),
  ),
  ...kindOfNode(
    namesFor("Memcpy", "", "hipDrvGraph"),
    { copy: input(driverCopy) },
    ({ copy }, thread) => copyNode(copyOfDriver(copy), thread),
    ofContext,
  ),
  hipGraphMemcpyNodeGetParams: getter("copy", boxCopy, ({ parameters }) => boxOf(parameters as Copy)),
  hipDrvGraphMemcpyNodeGetParams: getter("copy", driverCopy, ({ parameters }) => driverCopyOf(parameters as Copy)),

  ...kindOfNode(namesFor("Memset"), { fill: input(fillParameters) }, ({ fill }, thread) => fillNode(fill, thread)),
  hipDrvGraphAddMemsetNode: api({ ...placement, fill: input(fillParameters), ...ofContext }, (call, thread) =>
    add(call, () => fillNode(call.fill, thread)),
  ),
  hipDrvGraphExecMemsetNodeSetParams: api({ exec, node, fill: input(fillParameters), ...ofContext }, (call, thread) =>
    setInExec(call.exec, call.node, fillNode(call.fill, thread)),
  ),
  hipGraphMemsetNodeGetParams: getter("fill", fillParameters, ({ parameters }) => parameters as Fill),

  ...kindOfNode(namesFor("Host"), { call: input(hostParameters) }, ({ call }, { program }) =>
    hostAction(program, call),
  ),
  hipGraphHostNodeGetParams: getter(
    "host",
    hostParameters,
    ({ parameters }) => (parameters as HostCall | undefined) ?? {},
  ),
  ...eventNodes("Record"),
  ...eventNodes("Wait"),

  hipGraphAddChildGraphNode: api({ ...placement, child: graph }, (call) => addChild(call, call.child)),
  hipGraphChildGraphNodeGetGraph: getter("child", graph, (action) => Graph.of(action.graph)),
  hipGraphExecChildGraphNodeSetParams: api({ exec, node, child: graph }, ({ exec, node, child }) =>
    setChildInExec(exec, node, child),
  ),

  hipGraphAddMemAllocNode: api({ ...placement, parameters: out(allocationParameters) }, (call, thread) =>
    addAllocationNode(call, call.parameters, thread),
  ),
  hipGraphMemAllocNodeGetParams: getter("allocation", allocationParameters, ({ allocation }) => ({
    ...GraphAllocation.of(allocation).parameters,
    dptr: allocation.address,
  })),
  hipGraphAddMemFreeNode: freeNode,
  hipDrvGraphAddMemFreeNode: freeNode,
  hipGraphMemFreeNodeGetParams: api({ node, result: nonNull(pointer) }, ({ node, result }) =>
    pointer.write(result, actionOf(node, "free").allocation.address),
  ),

  ...anyKindOfNode("hipGraph", "cudaGraphAddNode", runtimeMembers, {
    Kernel: (of, thread) => kernelAction(of.kernel, thread),
    Memcpy: (of, thread) => copyNode(copyOfBox(of.memcpy.copyParams), thread),
  }),
  ...anyKindOfNode("cuGraph", "cuGraphAddNode_v2", driverMembers, {
    Kernel: (of, thread) => driverKernelAction(of.kernel, thread),
    Memcpy: (of, thread) => copyNode(copyOfDriver(of.memcpy.copyParams), thread),
  }),

  hipGraphNodeGetEnabled: api({ exec, node, result: out(uint) }, ({ exec, node, result }) => {
    checkToggled(exec, node);
    result.set(Number(!exec.disabled.has(node.work)));
  }),
  hipGraphNodeSetEnabled: api({ exec, node, isEnabled: uint }, ({ exec, node, isEnabled }) => {
    checkToggled(exec, node);
    exec.setEnabled(node.work, isEnabled !== 0);
  }),
};
