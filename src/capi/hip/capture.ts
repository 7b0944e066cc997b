// Recording what streams are given as a graph.
import { captureError } from "../../base/errors.js";
import { CaptureSession } from "../../runtime/graph/capture.js";
import type { WorkNode } from "../../runtime/graph/graph.js";
import { lend } from "../bridge/c-memory.js";
import { optional, out, pointer, size, uint, type ValueOf, type ValuesOf } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { nodeList, nodesOf } from "./graph-nodes.js";
import { Graph, GraphNode } from "./state/graph.js";
import { orNull } from "./state/handles.js";
import type { Capture, CaptureMode, Stream } from "./state/stream.js";
import type { HostThread } from "./state/thread.js";
import { edgeData, enumerated, graph, stream } from "./types.js";

const mode = enumerated("StreamCaptureMode", ["Global", "ThreadLocal", "Relaxed"]);
const captureStatus = enumerated("StreamCaptureStatus", ["None", "Active", "Invalidated"]);
const [addsDependencies, setsDependencies] = [0, 1];

let capturesBegun = 0;
/** A program may go on reading the list that it was last given for a stream. */
const frontierLists = new WeakMap<Stream, BigUint64Array>();
const edgeLists = new WeakMap<Stream, Uint8Array>();

function begin(thread: HostThread, origin: Stream, mode: CaptureMode, given?: Graph, frontier: WorkNode[] = []): void {
  check(origin.kind !== "legacy", "The null stream cannot be captured", "hipErrorStreamCaptureUnsupported");
  check(origin.capture === undefined, "The stream is already being captured", "hipErrorIllegalState");
  const graph = given ?? Graph.create(origin.device);
  const session = new CaptureSession(origin.queue, graph.work, true);
  origin.queue.capture!.frontier = new Set(frontier);
  thread.program.native.withdrawPermits();
  const streams = new Set([origin]);
  thread.program.captures.add({
    id: ++capturesBegun,
    session,
    origin,
    graph,
    isBorrowed: given !== undefined,
    mode,
    thread,
    streams,
    dropped: new Set(),
  });
}

function end(thread: HostThread, stream: Stream): Graph {
  const { capture } = stream;
  check(capture, "The stream is not being captured", "hipErrorIllegalState");
  const { session, graph } = capture;
  if (capture.origin !== stream) {
    throw session.invalidate(captureError("hipErrorStreamCaptureUnmatched", "The capture began on another stream"));
  }
  check(
    capture.thread === thread || capture.mode === "Relaxed",
    "Another thread began it",
    "hipErrorStreamCaptureWrongThread",
  );
  thread.program.captures.delete(capture);
  for (const node of capture.dropped) stream.queue.capture!.frontier.add(node);
  try {
    session.end();
  } catch (error) {
    if (!capture.isBorrowed) void graph.destroy();
    throw error;
  }
  return graph;
}

function captureOf(stream: Stream): Capture | undefined {
  if (stream.kind === "legacy") stream.checkNoBlockingCapture(false);
  return stream.capture;
}

function statusOf(capture: Capture | undefined): ValueOf<typeof captureStatus> {
  return capture === undefined ? "None" : capture.session.fault === undefined ? "Active" : "Invalidated";
}

const information = { stream, status: out(captureStatus), id: optional(size) };
const frontier = { graph: optional(graph), frontier: optional(pointer) };
const fullInformation = { ...information, ...frontier, count: optional(size) };

/** Returns the number of nodes that the next one will follow. */
function inform(call: ValuesOf<typeof information> & Partial<ValuesOf<typeof fullInformation>>): number {
  const capture = captureOf(call.stream);
  check(call.frontier === undefined || call.count !== undefined, "The list needs a count");
  call.status.set(statusOf(capture));
  if (capture === undefined) return 0;
  const handles = Array.from(call.stream.queue.capture!.frontier, (each) => BigInt(GraphNode.of(each).handle));
  const list = BigUint64Array.from(handles);
  if (call.frontier !== undefined) frontierLists.set(call.stream, list);
  call.id?.set(capture.id);
  call.graph?.set(capture.graph);
  call.frontier?.set(handles.length && lend(list, list));
  call.count?.set(handles.length);
  return handles.length;
}

const update = { stream, dependencies: nodeList };

function updateDependencies({
  stream,
  dependencies,
  count,
  flags,
}: ValuesOf<typeof update> & { count: number; flags: number }): void {
  const { capture } = stream;
  check(capture, "The stream is not being captured", "hipErrorIllegalState");
  check(flags === addsDependencies || flags === setsDependencies, `${flags} neither adds nor sets`);
  const nodes = nodesOf(capture.graph, dependencies, count);
  const branch = stream.queue.capture!;
  for (const each of branch.frontier) capture.dropped.add(each);
  branch.frontier = new Set(flags === setsDependencies ? nodes : [...branch.frontier, ...nodes]);
}

export const functions = {
  hipStreamBeginCapture: api({ stream, mode }, ({ stream, mode }, thread) => begin(thread, stream, mode)),
  hipStreamBeginCaptureToGraph: api(
    { stream, graph, dependencies: nodeList, edges: optional(edgeData), count: size, mode },
    ({ stream, graph, dependencies, edges, count, mode }, thread) => {
      check(edges === undefined, "Edges carry no data", "hipErrorNotSupported");
      begin(thread, stream, mode, graph, nodesOf(graph, dependencies, count));
    },
  ),
  hipStreamEndCapture: api({ stream, result: optional(orNull(graph)) }, ({ stream, result }, thread) => {
    const isUnwanted = result === undefined && !stream.capture?.isBorrowed;
    check(!isUnwanted || !thread.followsHip, "The graph has nowhere to go");
    result?.set(undefined);
    const captured = end(thread, stream);
    return isUnwanted ? captured.destroy() : result?.set(captured);
  }),
  hipStreamIsCapturing: api({ stream, status: out(captureStatus) }, ({ stream, status }) =>
    status.set(statusOf(captureOf(stream))),
  ),
  hipStreamGetCaptureInfo: api(information, inform),
  hipStreamGetCaptureInfo_v2: api(fullInformation, inform),
  cudaStreamGetCaptureInfo: api(
    { ...information, ...frontier, edges: optional(pointer), count: optional(size) },
    (call) => {
      check(call.edges === undefined || call.frontier !== undefined, "The edges need the list of nodes");
      const count = inform(call);
      const list = new Uint8Array(8 * count);
      if (call.edges !== undefined) edgeLists.set(call.stream, list);
      call.edges?.set(count && lend(list, list));
    },
  ),
  hipStreamUpdateCaptureDependencies: api({ ...update, count: size, flags: uint }, updateDependencies),
  cudaStreamUpdateCaptureDependencies: api({ ...update, edges: pointer, count: size, flags: uint }, updateDependencies),
  hipThreadExchangeStreamCaptureMode: api({ mode: out(mode) }, ({ mode }, thread) => {
    const next = mode.get();
    mode.set(thread.captureMode);
    thread.captureMode = next;
  }),
};
