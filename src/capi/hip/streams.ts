// Streams, events, and host functions in a stream's order.
import type { NodeAction } from "../../runtime/graph/graph.js";
import { SharedEvent } from "../../runtime/memory/shared-event.js";
import { QueueEvent } from "../../runtime/queue/event.js";
import { noAccesses } from "../../runtime/queue/resource.js";
import type { Work } from "../../runtime/queue/work.js";
import {
  type CType,
  flagsOf,
  float,
  int,
  noFlags,
  nonNull,
  optional,
  out,
  pointer,
  size,
  uint,
} from "../bridge/c-types.js";
import { type ApiFunction, api, check, Outcome } from "./define.js";
import type { DeviceContext } from "./state/contexts.js";
import { after, isPending, type Program } from "./state/program.js";
import { Event, nearestPriority, Stream } from "./state/stream.js";
import { HostThread, perThreadStreamHandle } from "./state/thread.js";
import { statusOf } from "./statuses.js";
import { byRules, context, device, event, hostFunction, stream, uncapturedStream } from "./types.js";

const streamFlags = { Default: 0, NonBlocking: 1 } as const;
const eventFlags = {
  Default: 0,
  BlockingSync: 1,
  DisableTiming: 2,
  Interprocess: 4,
  DisableSystemFence: 0x20000000,
  ReleaseToDevice: 0x40000000,
  ReleaseToSystem: 0x80000000,
} as const;
const recordFlags = { Default: 0, External: 1 } as const;
const waitFlags = { Default: 0, External: 1 } as const;

const streamCallback = nonNull(pointer);

export interface HostCall {
  readonly fn: number;
  readonly userData: number;
}

export function onEventLoop(name: string, run: () => unknown, parameters?: HostCall): NodeAction {
  return { type: "host", tasks: [{ command: { kind: "host", name, run }, accesses: noAccesses }], parameters };
}

export function hostAction(program: Program, call: HostCall): NodeAction {
  // As on a GPU, a host function does not run after a kernel has failed.
  const run = (): unknown => !program.hasFailed() && program.callbacks.run([call.fn, call.userData]);
  return onEventLoop("host function", run, call);
}

function createStream(thread: HostThread, flags: number, priority: number): Stream {
  const kind = flags === streamFlags.NonBlocking ? "nonBlocking" : "blocking";
  return new Stream(thread.device, kind, nearestPriority(thread, priority));
}

function createEvent({ device }: HostThread, flags: number): Event {
  check(!(flags & Interprocess) || flags & DisableTiming, "An event for other processes cannot take the time");
  const { context } = device;
  return new Event(
    device,
    flags & Interprocess ? new SharedEvent(context) : new QueueEvent(context, !(flags & DisableTiming)),
  );
}

export function recordEvent(event: Event, stream: Stream, isExternal = false): void {
  check(event.device === stream.device, "The event and the stream are of different devices", "hipErrorInvalidHandle");
  const isSharedInCapture = event.point instanceof SharedEvent && stream.capture !== undefined && !isExternal;
  check(
    !isSharedInCapture || HostThread.current.followsHip,
    "A capture cannot record an event of several processes",
    "hipErrorStreamCaptureUnsupported",
  );
  if (!isExternal) event.point.record(stream.ordered());
  else {
    check(stream.capture, "Only a capture has an outside", "hipErrorIllegalState");
    stream.submit({ type: "eventRecord", event: event.point });
  }
}

function waitForEvent(stream: Stream, event: Event, isExternal: boolean): void {
  if (isExternal && stream.capture !== undefined) {
    stream.submit({ type: "eventWait", event: event.point });
    return;
  }
  check(!isExternal || HostThread.current.followsHip, "Only a capture has an outside", "hipErrorIllegalState");
  event.point.precede(stream.ordered());
  stream.capture?.streams.add(stream);
}

const [done, notDone] = [new Outcome("hipSuccess", 1), new Outcome("hipErrorNotReady", 1)];
const watched = new WeakSet<Work>();

/** A function that says whether some works have ended. */
function query<Subject>(subject: CType<Subject>, worksOf: (subject: Subject) => (Work | undefined)[]): ApiFunction {
  const definition = api({ subject }, (call, thread) => {
    const { program } = thread;
    const works = worksOf(call.subject);
    thread.checkNoCudaCapture();
    const pending = works.find(isPending);
    if (pending === undefined) {
      program.noteSynchronised(works);
      return done;
    }
    if (!watched.has(pending)) void pending.settled().then(program.native.withdrawPermits);
    watched.add(pending);
    return notDone;
  });
  return { ...definition, caller: "hiptsCallQuery" };
}

function workOf({ point }: Event): (Work | undefined)[] {
  point.isReached("This call");
  return [point.work];
}

const queryOwnEvent = query(event, workOf);

/** Another process may record a shared event at any time, so no answer about one may be used again. */
function queryEvent(call: { readonly subject: Event }, thread: HostThread): unknown {
  const { point } = call.subject;
  if (!(point instanceof SharedEvent)) return queryOwnEvent.handle(call as never, thread);
  thread.checkNoCudaCapture();
  if (!point.isReached("This call")) return new Outcome("hipErrorNotReady", 0);
  return thread.program.noteSynchronised();
}

const { BlockingSync, DisableTiming, Interprocess } = eventFlags;
const checkedEventFlags = byRules({
  hip: flagsOf(eventFlags),
  cuda: flagsOf(BlockingSync | DisableTiming | Interprocess),
});

function contextOf(stream: Stream, thread: HostThread): DeviceContext {
  return stream.kind === "legacy" ? thread.context : stream.device.contextResources.ownerOf(stream);
}

const getDevice = api({ stream: uncapturedStream, result: out(device) }, ({ stream, result }) =>
  result.set(stream.device),
);
const getId = api({ stream: uncapturedStream, id: out(size) }, ({ stream, id }) => id.set(stream.handle));
const recordWithFlags = api({ event, stream, flags: flagsOf(recordFlags) }, ({ event, stream, flags }) =>
  recordEvent(event, stream, flags === recordFlags.External),
);

export const functions = {
  hipStreamCreate: api({ result: out(stream) }, ({ result }, thread) => result.set(createStream(thread, 0, 0))),
  hipStreamCreateWithFlags: api({ result: out(stream), flags: flagsOf(streamFlags) }, ({ result, flags }, thread) =>
    result.set(createStream(thread, flags, 0)),
  ),
  hipStreamCreateWithPriority: api(
    { result: out(stream), flags: flagsOf(streamFlags), priority: int },
    ({ result, flags, priority }, thread) => result.set(createStream(thread, flags, priority)),
  ),
  hipStreamDestroy: api({ stream: pointer }, ({ stream }, thread) => {
    check(stream > perThreadStreamHandle, "A default stream cannot be destroyed", "hipErrorInvalidHandle");
    thread.stream(stream).destroy();
  }),
  hipStreamGetFlags: api({ stream: uncapturedStream, flags: out(uint) }, ({ stream, flags }) =>
    flags.set(Number(stream.kind === "nonBlocking")),
  ),
  hipStreamGetPriority: api({ stream, result: out(int) }, ({ stream, result }) => result.set(stream.priority)),
  hipStreamGetDevice: getDevice,
  hipStreamGetId: getId,
  cuStreamGetCtx: api({ stream, result: out(context) }, ({ stream, result }, thread) =>
    result.set(contextOf(stream, thread)),
  ),
  // No context is a green one, which has only a part of a device.
  cuStreamGetCtx_v2: api({ stream, result: optional(context), green: optional(pointer) }, (call, thread) => {
    call.result?.set(contextOf(call.stream, thread));
    call.green?.set(0);
  }),
  cuStreamGetGreenCtx: api({ stream, green: out(pointer) }, ({ green }) => green.set(0)),
  hipStreamSynchronize: api({ stream }, ({ stream }, thread) => {
    const works = stream.awaited();
    thread.checkNoCapture();
    return after(thread.program.waitFor(works), () => stream.device.trimPools());
  }),
  hipStreamQuery: query(stream, (each) => each.awaited()),
  hipStreamWaitEvent: api({ stream, event, flags: flagsOf(waitFlags) }, ({ stream, event, flags }) =>
    waitForEvent(stream, event, flags === waitFlags.External),
  ),
  hipLaunchHostFunc: api({ stream, fn: hostFunction, userData: pointer }, ({ stream, fn, userData }, { program }) =>
    stream.submit(hostAction(program, { fn, userData })),
  ),
  hipStreamAddCallback: api(
    { stream: pointer, callback: streamCallback, userData: pointer, flags: noFlags },
    ({ stream, callback, userData }, thread) => {
      const { program } = thread;
      const target = thread.stream(stream);
      target.queue.checkCanWait("A callback with a status");
      const statusNow = (): number => (program.hasFailed() ? statusOf(program.fault!.code) : 0);
      target.submit(onEventLoop("callback", () => program.callbacks.run([callback, stream, statusNow(), userData])));
    },
  ),

  hipEventCreate: api({ result: out(event) }, ({ result }, thread) => result.set(createEvent(thread, 0))),
  hipEventCreateWithFlags: api({ result: out(event), flags: checkedEventFlags }, ({ result, flags }, thread) =>
    result.set(createEvent(thread, flags)),
  ),
  hipEventDestroy: api({ event }, ({ event }) => event.destroy()),
  hipEventRecord: api({ event, stream }, ({ event, stream }) => recordEvent(event, stream)),
  hipEventRecordWithFlags: recordWithFlags,
  hipEventQuery: { ...queryOwnEvent, handle: queryEvent },
  hipEventSynchronize: api({ event }, ({ event }, thread) => {
    const works = workOf(event);
    thread.checkNoCapture();
    const foreign = event.point instanceof SharedEvent ? event.point.foreignRecording() : undefined;
    return after(foreign ?? thread.program.waitFor(works), () => event.device.trimPools());
  }),
  hipEventElapsedTime: api({ milliseconds: out(float), start: event, stop: event }, ({ milliseconds, start, stop }) => {
    const points = [start.point, stop.point];
    const areReached = points.map((point) => point.isReached("hipEventElapsedTime"));
    const areTimed = points.every((point) => point.isTimed && point.work !== undefined);
    check(areTimed && start.device === stop.device, "An event has taken no time", "hipErrorInvalidHandle");
    if (!areReached.every(Boolean)) return notDone;
    return stop.point.millisecondsSince(start.point, "hipEventElapsedTime").then((time) => milliseconds.set(time));
  }),
};
