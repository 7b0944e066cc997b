// Attributes of launches, streams and kernel nodes. Most tune a GPU's caches and scheduler, and are only kept.
import { unsupported } from "../../base/errors.js";
import {
  float,
  ifPresent,
  input,
  int,
  out,
  pointer,
  size,
  struct,
  uchar,
  uint,
  union,
  type ValueOf,
} from "../bridge/c-types.js";
import { cooperates, withCooperation } from "./cooperation.js";
import { api, check } from "./define.js";
import type { GraphNode } from "./state/graph.js";
import { nearestPriority, type Stream } from "./state/stream.js";
import type { HostThread } from "./state/thread.js";
import { enumerated, node, stream } from "./types.js";

const accessProperty = enumerated("AccessProperty", ["Normal", "Streaming", "Persisting"]);
const accessWindow = struct({
  base_ptr: pointer,
  num_bytes: size,
  hitRatio: float,
  hitProp: accessProperty,
  missProp: accessProperty,
});

const sides = struct({ x: uint, y: uint, z: uint });

/** HIP has only some of these. */
const attributeValue = union({
  accessPolicyWindow: accessWindow,
  cooperative: int,
  syncPolicy: int,
  priority: int,
  memSyncDomain: int,
  memSyncDomainMap: struct({ default_: uchar, remote: uchar }),
  clusterDim: ifPresent(sides, { x: 1, y: 1, z: 1 }),
  preferredClusterDim: ifPresent(sides, undefined),
  clusterSchedulingPolicyPreference: ifPresent(int, 0),
  programmaticStreamSerializationAllowed: ifPresent(int, 0),
  sharedMemCarveout: ifPresent(uint, 0),
  nvlinkUtilCentricScheduling: ifPresent(uint, 0),
});

/** The member of the union that each attribute uses. */
const members = {
  Ignore: undefined,
  AccessPolicyWindow: "accessPolicyWindow",
  Cooperative: "cooperative",
  SynchronizationPolicy: "syncPolicy",
  Priority: "priority",
  MemSyncDomain: "memSyncDomain",
  MemSyncDomainMap: "memSyncDomainMap",
  ClusterDimension: "clusterDim",
  PreferredClusterDimension: "preferredClusterDim",
  ClusterSchedulingPolicyPreference: "clusterSchedulingPolicyPreference",
  ProgrammaticStreamSerialization: "programmaticStreamSerializationAllowed",
  PreferredSharedMemoryCarveout: "sharedMemCarveout",
  NvlinkUtilCentricScheduling: "nvlinkUtilCentricScheduling",
} as const;

type AttributeId = keyof typeof members;
type Attributes = Map<string, object>;
type Value = ValueOf<typeof attributeValue>;

const attributeId = enumerated("LaunchAttribute", Object.keys(members) as AttributeId[]);

/** The runtime API calls the value `val`, and the driver API `value`. */
export const launchAttribute = struct({
  id: attributeId,
  val: ifPresent(attributeValue, undefined),
  value: ifPresent(attributeValue, undefined),
});

export function checkNoClusters(id: AttributeId, value: Value): void {
  if (id === "ClusterDimension" && Object.values(value.clusterDim).some((side) => side > 1)) {
    throw unsupported("Blocks cannot be launched in clusters");
  }
}

function set(thread: HostThread, attributes: Attributes, id: AttributeId, value: Value): void {
  checkNoClusters(id, value);
  if (id === "AccessPolicyWindow") {
    const { hitRatio, missProp } = value.accessPolicyWindow;
    check(hitRatio >= 0 && hitRatio <= 1 && missProp !== "Persisting", "The window's policy is impossible");
  }
  // NVIDIA's GPUs have more priorities than this device, and CUDA takes any number for the nearest of them.
  if (id === "Priority" && thread.followsHip) {
    check(value.priority === nearestPriority(thread, value.priority), `${value.priority} is no priority`);
  }
  const member = members[id];
  if (member !== undefined) attributes.set(id, { [member]: value[member] });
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

const given = { id: attributeId, value: input(attributeValue) };
const asked = { id: attributeId, value: out(attributeValue) };

function ofStream(stream: Stream, id: AttributeId): Attributes {
  check(
    ["AccessPolicyWindow", "SynchronizationPolicy", "Priority", "MemSyncDomain", "MemSyncDomainMap"].includes(id),
    `A stream has no ${id}`,
  );
  return stream.attributes;
}

const setOfStream = api({ stream, ...given }, ({ stream, id, value }, thread) => {
  set(thread, ofStream(stream, id), id, value);
  if (id === "Priority") stream.priority = nearestPriority(thread, value.priority);
});
const getOfStream = api({ stream, ...asked }, ({ stream, id, value }) => {
  value.set(ofStream(stream, id).get(id) ?? {});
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
  hipGraphKernelNodeSetAttribute: api({ node, ...given }, ({ node, id, value }, thread) => {
    set(thread, ofKernel(node), id, value);
    if (id === "Cooperative") setCooperation(node, value.cooperative !== 0);
  }),
  hipGraphKernelNodeGetAttribute: api({ node, ...asked }, ({ node, id, value }) => {
    value.set(ofKernel(node).get(id) ?? {});
    if (id === "Cooperative") value.set({ cooperative: Number(cooperates(node.work.action)) });
  }),
  hipGraphKernelNodeCopyAttributes: api({ first: node, second: node }, ({ first, second }, thread) => {
    const [from, to] = thread.followsHip ? [first, second] : [second, first];
    copy(ofKernel(to), ofKernel(from));
    setCooperation(to, cooperates(from.work.action));
  }),
  // No line of a CPU's cache persists.
  cudaCtxResetPersistingL2Cache: api({}, () => {}),
};
