// The steps by which work reaches a back end when it cannot simply be handed over.
//
// Each generator yields a promise for whatever stands in the way, and may be resumed before that settles.
import type { DeviceCommand } from "../../backends/commands.js";
import { HipError, messageOf } from "../../base/errors.js";
import { inheritedFailure } from "./failures.js";
import { runAsCallee } from "./waiting.js";
import type { EscortedCommand, HostCommand, Work } from "./work.js";

export type Steps = Generator<Promise<unknown>, void>;

export function* submissionSteps(work: Work): Steps {
  const { queue, command } = work;
  // A driver cannot take a launch back, so one that may be aborted stays here until it can start.
  const startsOnHost = command.kind === "host" || (work.signal !== undefined && queue.backend.abort === undefined);
  if (startsOnHost) for (const earlier of queue.unfinished(work.sequence - 1, work.sequence - 1)) yield* until(earlier);

  // Even work that has failed follows its dependencies, since later work on this queue counts on that.
  for (const earlier of work.after ?? []) {
    if (startsOnHost || earlier.ticket < 0 || earlier.queue.context !== queue.context) yield* until(earlier);
    else if (!earlier.done && earlier.ticket > 0) {
      yield* send(work, { kind: "wait", queue: earlier.queue.backend, ticket: earlier.ticket });
    }
  }
  if (work.failure !== undefined || command.kind === "empty") return;

  const span = command.kind === "marker" ? undefined : queue.context.tracer?.begin(work);
  if (span !== undefined) yield* send(work, { kind: "marker", timer: span.start });
  yield* commandSteps(work);
  if (span !== undefined) yield* send(work, { kind: "marker", timer: span.end });
}

function* commandSteps(work: Work): Steps {
  const { command } = work;
  switch (command.kind) {
    case "empty":
      return;
    case "host":
      return yield* runOnHost(work, command);
    case "escorted":
      return yield* sendEscorted(work, command);
    case "replay":
      for (const [index, changed] of command.changes ?? []) command.graph.setNode(index, changed);
      return yield* sendCommand(work, { kind: "graph", graph: command.graph });
    default:
      return yield* sendCommand(work, command);
  }
}

function* until(earlier: Work): Steps {
  while (!earlier.done) yield earlier.settled();
}

function* send(work: Work, command: DeviceCommand): Steps {
  for (let full = work.queue.send(command); full !== undefined; full = work.queue.send(command)) yield full;
}

/** Sends the work's own command, unless the work is aborted while it waits its turn. */
function* sendCommand(work: Work, command: DeviceCommand): Steps {
  while (work.failure === undefined) {
    const full = work.queue.send(command);
    if (full === undefined) {
      work.commandTicket = work.queue.lastTicket;
      return;
    }
    yield full;
  }
}

function* sendEscorted(work: Work, command: EscortedCommand): Steps {
  const { context } = work.queue;
  // A wait for earlier work must not stretch over this launch, whose handler may be the one that waits.
  yield* send(work, { kind: "marker", timer: undefined });
  while (context.hostCallers.ban !== undefined) yield context.hostCallers.ban;
  work.escort = command.escort(command.launch, work);
  context.hostCallers.add(work);
  while (work.failure === undefined) {
    const launch = work.escort.start();
    if (!(launch instanceof Promise)) return yield* sendCommand(work, launch);
    yield launch;
  }
}

function* runOnHost(work: Work, command: HostCommand): Steps {
  work.failure = inheritedFailure(work);
  if (work.failure !== undefined) return;
  const callee = { work, isPending: true };
  // From a microtask, so that user code never runs inside the call that queued it.
  const running = Promise.resolve()
    .then(() => runAsCallee(callee, () => command.run()))
    .catch((cause: unknown) => work.fail(hostFailure(command, cause)))
    .finally(() => {
      callee.isPending = false;
    });
  while (callee.isPending) yield running;
}

function hostFailure(command: HostCommand, cause: unknown): HipError {
  if (cause instanceof HipError) return cause;
  return new HipError("hipErrorUnknown", "handler", `${command.name} failed: ${messageOf(cause)}`, { cause });
}
