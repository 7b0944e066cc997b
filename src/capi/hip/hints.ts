// Attributes of launches, streams and kernel nodes. Most tune a GPU's caches and scheduler, and are only kept.
import { readBytes, writeBytes } from "../bridge/c-memory.js";
import {
  anonymous,
  characters,
  enumeration,
  float,
  int,
  Macros,
  out,
  pointer,
  type Reference,
  size,
  struct,
  uint,
  union,
  type ValueOf,
} from "../bridge/c-types.js";
import { cooperates, withCooperation } from "./cooperation.js";
import { api, check } from "./define.js";
import type { GraphNode } from "./state/graph.js";
import type { Program } from "./state/program.js";
import { nearestPriority, type Stream } from "./state/stream.js";
import { node, stream } from "./types.js";

const attributeId = enumeration("hipLaunchAttributeID", "hipLaunchAttribute", {
  cudaLaunchAttributeIgnore: 0,
  AccessPolicyWindow: 1,
  Cooperative: 2,
  SynchronizationPolicy: 3,
  cudaLaunchAttributeClusterDimension: 4,
  cudaLaunchAttributeProgrammaticStreamSerialization: 6,
  Priority: 8,
});

const accessProperty = enumeration("hipAccessProperty", "hipAccessProperty", ["Normal", "Streaming", "Persisting"]);
const accessWindow = struct(
  { base_ptr: pointer, num_bytes: size, hitRatio: float, hitProp: accessProperty, missProp: accessProperty },
  "hipAccessPolicyWindow",
);
const waitPolicy = enumeration("hipSynchronizationPolicy", "hipSyncPolicy", {
  Auto: 1,
  Spin: 2,
  Yield: 3,
  BlockingSync: 4,
});

const attributeValue = union(
  {
    pad: characters(64),
    accessPolicyWindow: accessWindow,
    cooperative: int,
    syncPolicy: waitPolicy,
    clusterDim: struct({ x: uint, y: uint, z: uint }),
    programmaticStreamSerializationAllowed: int,
    priority: int,
  },
  "hipLaunchAttributeValue",
);

export const launchAttribute = struct(
  { id: attributeId, value: anonymous(union({ val: attributeValue, value: attributeValue })) },
  "hipLaunchAttribute",
);

export const synonyms = new Macros("hip", {
  KernelNodeAttrID: "hipLaunchAttributeID",
  KernelNodeAttrValue: "hipLaunchAttributeValue",
  KernelNodeAttributeAccessPolicyWindow: "hipLaunchAttributeAccessPolicyWindow",
  KernelNodeAttributeCooperative: "hipLaunchAttributeCooperative",
  KernelNodeAttributePriority: "hipLaunchAttributePriority",
  StreamAttrID: "hipLaunchAttributeID",
  StreamAttrValue: "hipLaunchAttributeValue",
  StreamAttributeAccessPolicyWindow: "hipLaunchAttributeAccessPolicyWindow",
  StreamAttributeSynchronizationPolicy: "hipLaunchAttributeSynchronizationPolicy",
  StreamAttributePriority: "hipLaunchAttributePriority",
});

type Attributes = Map<number, Uint8Array>;
type AttributeId = ValueOf<typeof attributeId>;
type Value = Reference<ValueOf<typeof attributeValue>>;

function set(program: Program, attributes: Attributes, id: AttributeId, value: Value): void {
  if (id === "AccessPolicyWindow") {
    const { hitRatio, missProp } = value.get().accessPolicyWindow;
    check(hitRatio >= 0 && hitRatio <= 1 && missProp !== "Persisting", "The window's policy is impossible");
  }
  // NVIDIA's GPUs have more priorities than this device, and CUDA takes any number for the nearest of them.
  if (id === "Priority" && program.followsHip) {
    const { priority } = value.get();
    check(priority === nearestPriority(program, priority), `${priority} is no priority`);
  }
  attributes.set(attributeId.values[id], readBytes(value.address, attributeValue.size));
}

function get(attributes: Attributes, id: AttributeId, value: Value): void {
  writeBytes(value.address, attributes.get(attributeId.values[id]) ?? new Uint8Array(attributeValue.size));
}

function ofKernel(node: GraphNode): Attributes {
  check(node.work.action.type === "kernel", "The node is no kernel");
  return node.attributes;
}

function copy(to: Attributes, from: Attributes): void {
  for (const [id, value] of from) to.set(id, value);
}

function setCooperation({ work }: GraphNode, cooperative: boolean): void {
  work.graph.setAction(work, withCooperation(work.action, cooperative));
}

const given = { id: attributeId, value: out(attributeValue, undefined, true) };
const asked = { id: attributeId, value: out(attributeValue) };

function ofStream(stream: Stream, id: AttributeId): Attributes {
  check(["AccessPolicyWindow", "SynchronizationPolicy", "Priority"].includes(id), `A stream has no ${id}`);
  return stream.attributes;
}

const setOfStream = api({ stream, ...given }, ({ stream, id, value }, { program }) => {
  set(program, ofStream(stream, id), id, value);
  if (id === "Priority") stream.priority = nearestPriority(program, value.get().priority);
});
const getOfStream = api({ stream, ...asked }, ({ stream, id, value }) => {
  get(ofStream(stream, id), id, value);
  if (id === "Priority") value.set({ priority: stream.priority });
});
const copyOfStream = api({ to: stream, from: stream }, ({ to, from }) => {
  copy(to.attributes, from.attributes);
  to.priority = from.priority;
});

export const functions = {
  hipStreamSetAttribute: setOfStream,
  hipStreamGetAttribute: getOfStream,
  hipStreamCopyAttributes: copyOfStream,
  cuStreamSetAttribute: setOfStream,
  cuStreamGetAttribute: getOfStream,
  cuStreamCopyAttributes: copyOfStream,
  hipGraphKernelNodeSetAttribute: api({ node, ...given }, ({ node, id, value }, { program }) => {
    set(program, ofKernel(node), id, value);
    if (id === "Cooperative") setCooperation(node, value.get().cooperative !== 0);
  }),
  hipGraphKernelNodeGetAttribute: api({ node, ...asked }, ({ node, id, value }) => {
    get(ofKernel(node), id, value);
    if (id === "Cooperative") value.set({ cooperative: Number(cooperates(node.work.action)) });
  }),
  hipGraphKernelNodeCopyAttributes: api({ first: node, second: node }, ({ first, second }, { program }) => {
    const [from, to] = program.followsHip ? [first, second] : [second, first];
    copy(ofKernel(to), ofKernel(from));
    setCooperation(to, cooperates(from.work.action));
  }),
  // No line of a CPU's cache persists.
  cudaCtxResetPersistingL2Cache: api({}, () => {}),
};
