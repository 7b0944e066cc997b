// The steps by which work reaches a back end when it cannot simply be handed over.
//
// Each generator yields a promise for whatever stands in the way, and may be resumed before that settles.
import type { DeviceCommand } from "../../backends/commands.js";
import { HipError, messageOf } from "../../base/errors.js";
import { EarlyChildren } from "./early-children.js";
import { inheritedFailure } from "./failures.js";
import { noteAwaited } from "./promised-order.js";
import { runAsCallee } from "./waiting.js";
import type { Children, ConditionalCommand, HostCommand, SupervisedCommand, TaskCommand, Work } from "./work.js";

export type Steps = Generator<Promise<unknown>, void>;

export function* submissionSteps(work: Work): Steps {
  const { queue, command } = work;
  // A driver cannot take a launch back, so one that may be aborted stays here until it can start.
  const startsOnHost =
    command.kind === "host" ||
    command.kind === "conditional" ||
    (work.signal !== undefined && queue.backend.abort === undefined);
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
    case "supervised":
    case "conditional":
    case "deferred":
      return yield* sendInTurn(work, command);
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
  const { hostCallers } = work.queue.context;
  while (work.failure === undefined) {
    // A library's call may wait for running kernels, which must therefore not be waiting for the event loop.
    const full = (command.kind === "library" ? hostCallers.obstacle : undefined) ?? work.queue.send(command);
    if (full === undefined) {
      work.commandTicket = work.queue.lastTicket;
      return;
    }
    yield full;
  }
}

/**
 * Sends a command that decides, as it runs, what is to come next: a kernel may launch others, and a conditional node
 * chooses a body. All of that is one work, which holds its queue until the last part has been sent. Each part runs with
 * all that it leads to before the next begins. Nothing more is sent once a part is known to have failed.
 */
function* sendInTurn(work: Work, first: TaskCommand): Steps {
  const pending = [first];
  const doNext = (commands: readonly TaskCommand[] = []): void => {
    for (const command of commands.toReversed()) pending.push(command);
  };
  for (let command = pending.pop(); command !== undefined && work.failure === undefined; command = pending.pop()) {
    if (command.kind === "supervised") {
      yield* sendSupervised(work, command);
      const children = work.supervisor?.children;
      // A work has one supervisor at a time. The last one finishes as the work retires.
      if (children !== undefined) yield* untilParentHasEnded(work, children);
      else if (pending.length > 0) yield* untilSentHasEnded(work);
      doNext(children?.tail);
      doNext(children?.ordinary);
    } else if (command.kind === "conditional") {
      yield* untilSentHasEnded(work);
      if (work.failure === undefined) doNext(chosenBy(command));
    } else if (command.kind === "deferred") {
      const resolved = command.resolve();
      if (resolved instanceof Promise) yield resolved;
      pending.push(resolved instanceof Promise ? command : resolved);
    } else if (command.kind === "host") {
      yield* untilSentHasEnded(work);
      yield* runOnHost(work, command);
    } else if (command.kind !== "empty") yield* sendCommand(work, command);
  }
}

function chosenBy(command: ConditionalCommand): readonly TaskCommand[] | undefined {
  const { form, bodies, condition } = command;
  const value = condition.read();
  if (form === "while") return value === 0 ? undefined : [...(bodies[0] ?? []), command];
  return bodies[form === "switch" ? value : Number(value === 0)];
}

/** Waits for all that the queue has sent, and for the handlers and the output of the work's latest launch. */
function* untilSentHasEnded(work: Work): Steps {
  const { backend, lastTicket } = work.queue;
  const ending = backend.completed() < lastTicket ? backend.wait(lastTicket) : undefined;
  while (ending !== undefined && backend.completed() < lastTicket) yield ending;
  for (let obstacle = work.supervisor?.finish(); obstacle !== undefined; obstacle = work.supervisor?.finish())
    yield obstacle;
}

/** Also waits for any children that have been started meanwhile. The rest stay in `children`. */
function* untilParentHasEnded(work: Work, children: Children): Steps {
  const early = new EarlyChildren(work, children.ordinary);
  try {
    yield* untilSentHasEnded(work);
    yield* early.finish();
  } finally {
    early.dispose();
  }
}

function* sendSupervised(work: Work, command: SupervisedCommand): Steps {
  const { context } = work.queue;
  // A wait for earlier work must not stretch over this launch, whose handler may be the one that waits.
  yield* send(work, { kind: "marker", timer: undefined });
  for (let ban = context.hostCallers.tryAdd(work); ban !== undefined; ban = context.hostCallers.tryAdd(work)) yield ban;
  work.supervisor = command.supervisor(command.launch, work);
  while (work.failure === undefined) {
    const launch = work.supervisor.start();
    if (!(launch instanceof Promise)) return yield* sendCommand(work, launch);
    yield launch;
  }
}

function* runOnHost(work: Work, command: HostCommand): Steps {
  work.failure = inheritedFailure(work);
  if (work.failure !== undefined) return;
  // The function may tell the rest of the host that the stream has got this far.
  noteAwaited(work);
  const callee = { work, isPending: true };
  // From a microtask, so that user code never runs inside the call that queued it.
  const running = Promise.resolve()
    .then(() => runAsCallee(callee, () => command.run()))
    .catch((cause: unknown) => work.fail(hostFailure(command, cause)))
    .finally(() => {
      callee.isPending = false;
    });
  while (callee.isPending) yield running;
  work.queue.context.order?.checker.excuse("awaited");
}

function hostFailure(command: HostCommand, cause: unknown): HipError {
  if (cause instanceof HipError) return cause;
  return new HipError("hipErrorUnknown", "handler", `${command.name} failed: ${messageOf(cause)}`, { cause });
}
