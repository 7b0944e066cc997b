// Recording what streams are given as a graph.
import { captureError } from "../../base/errors.js";
import { CaptureSession } from "../../runtime/graph/capture.js";
import type { WorkNode } from "../../runtime/graph/graph.js";
import { lend } from "../bridge/c-memory.js";
import { enumeration, named, optional, orElse, out, pointer, size, uint, type ValuesOf } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { nodeList, nodesOf } from "./graph-nodes.js";
import { edgeData } from "./graphs.js";
import { Graph, GraphNode } from "./state/graph.js";
import { orNull } from "./state/handles.js";
import type { Capture, CaptureMode, Stream } from "./state/stream.js";
import type { HostThread } from "./state/thread.js";
import { driverWord, graph, node, stream } from "./types.js";

const mode = enumeration("hipStreamCaptureMode", "hipStreamCaptureMode", ["Global", "ThreadLocal", "Relaxed"]);
const captureStatus = enumeration("hipStreamCaptureStatus", "hipStreamCaptureStatus", [
  "None",
  "Active",
  "Invalidated",
]);
export const updateFlags = enumeration("hipStreamUpdateCaptureDependenciesFlags", "hipStream", [
  "AddCaptureDependencies",
  "SetCaptureDependencies",
]);

let capturesBegun = 0;
/** A program may go on reading the list that it was last given for a stream. */
const frontierLists = new WeakMap<Stream, BigUint64Array>();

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

function statusOf(capture: Capture | undefined): keyof typeof captureStatus.values {
  return capture === undefined ? "None" : capture.session.fault === undefined ? "Active" : "Invalidated";
}

const information = { stream, status: out(captureStatus), id: orElse(optional(driverWord), 0) };
const fullInformation = {
  ...information,
  graph: orElse(optional(graph), 0),
  frontier: orElse(optional(named(pointer, "const hipGraphNode_t*")), 0),
  count: orElse(optional(size), 0),
};

function inform(call: ValuesOf<typeof information> & Partial<ValuesOf<typeof fullInformation>>): void {
  const capture = captureOf(call.stream);
  check(call.frontier === undefined || call.count !== undefined, "The list needs a count");
  call.status.set(statusOf(capture));
  if (capture === undefined) return;
  const handles = Array.from(call.stream.queue.capture!.frontier, (each) => BigInt(GraphNode.of(each).handle));
  const list = BigUint64Array.from(handles);
  if (call.frontier !== undefined) frontierLists.set(call.stream, list);
  call.id?.set(capture.id);
  call.graph?.set(capture.graph);
  call.frontier?.set(handles.length && lend(list, list));
  call.count?.set(handles.length);
}

export const functions = {
  hipStreamBeginCapture: api({ stream, mode }, ({ stream, mode }, thread) => begin(thread, stream, mode)),
  hipStreamBeginCaptureToGraph: api(
    { stream, graph, dependencies: nodeList, edges: optional(edgeData, true), count: size, mode },
    ({ stream, graph, dependencies, edges, count, mode }, thread) => {
      check(edges === undefined, "Edges carry no data", "hipErrorNotSupported");
      begin(thread, stream, mode, graph, nodesOf(graph, dependencies, count));
    },
  ),
  hipStreamEndCapture: api({ stream, result: optional(orNull(graph)) }, ({ stream, result }, thread) => {
    const isUnwanted = result === undefined && !stream.capture?.isBorrowed;
    check(!isUnwanted || !thread.program.followsHip, "The graph has nowhere to go");
    result?.set(undefined);
    const captured = end(thread, stream);
    return isUnwanted ? captured.destroy() : result?.set(captured);
  }),
  hipStreamIsCapturing: api({ stream, status: out(captureStatus) }, ({ stream, status }) =>
    status.set(statusOf(captureOf(stream))),
  ),
  hipStreamGetCaptureInfo: api(information, inform),
  hipStreamGetCaptureInfo_v2: api(fullInformation, inform),
  hipStreamUpdateCaptureDependencies: api(
    { stream, dependencies: optional(node), count: size, flags: orElse(uint, 0) },
    ({ stream, dependencies, count, flags }) => {
      const { capture } = stream;
      check(capture, "The stream is not being captured", "hipErrorIllegalState");
      check(flags <= updateFlags.values.SetCaptureDependencies, `${flags} neither adds nor sets`);
      const nodes = nodesOf(capture.graph, dependencies, count);
      const branch = stream.queue.capture!;
      for (const each of branch.frontier) capture.dropped.add(each);
      branch.frontier = new Set(
        flags === updateFlags.values.SetCaptureDependencies ? nodes : [...branch.frontier, ...nodes],
      );
    },
  ),
  hipThreadExchangeStreamCaptureMode: api({ mode: out(mode) }, ({ mode }, thread) => {
    const next = mode.get();
    mode.set(thread.captureMode);
    thread.captureMode = next;
  }),
};
