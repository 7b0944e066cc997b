// NCCL's groups. A call outside any group is a group by itself.
//
// When a group ends, its ranks join their cliques side by side. Each communicator's operations become one plan: the
// collectives in order, and then all the sends and receives at once. That plan takes its place on all their streams.
import { asHipError, unsupported } from "../../../base/errors.js";
import type { Clique, Transfer } from "../../../libraries/collectives/clique.js";
import type { CliqueId, Communicator } from "../../../libraries/collectives/communicator.js";
import { type Mpi, misuse } from "../../../libraries/collectives/mpi.js";
import { Plan } from "../../../libraries/plan.js";
import { queuePlan } from "../../../libraries/queue.js";
import type { CaptureSession } from "../../../runtime/graph/capture.js";
import { QueueEvent } from "../../../runtime/queue/event.js";
import { finishWrites } from "../../bridge/c-memory.js";
import type { Reference } from "../../bridge/c-types.js";
import { NotYet } from "../../hip/define.js";
import type { Device } from "../../hip/state/device.js";
import type { Stream } from "../../hip/state/stream.js";
import type { HostThread } from "../../hip/state/thread.js";
import { StatusError } from "../define.js";
import { preparePlan } from "../run.js";
import { Comm, mpi } from "./state.js";

export interface Operation {
  readonly comm: Comm;
  readonly stream: Stream;
  /** A collective writes its part of the plan. Any other operation is a list of sends and receives. */
  readonly work: ((plan: Plan) => void) | readonly Transfer[];
}

export interface Joining {
  /** Undefined for a rank that takes part in a split, and gets no communicator from it. */
  readonly result: Reference<Comm> | undefined;
  readonly device: Device;
  readonly isBlocking: boolean;
  /** For a clique that does not come from another. */
  readonly invitation?: { readonly id: CliqueId; readonly size: number };
  join(mpi: Mpi | undefined, signal: AbortSignal): Promise<Communicator | undefined>;
}

interface Group {
  depth: number;
  readonly calls: (Operation | Joining)[];
  /** The first call that fails makes the whole group fail. */
  failure?: unknown;
}

const groups = new WeakMap<HostThread, Group>();

export function startGroup(thread: HostThread): void {
  const group = groups.get(thread) ?? { depth: 0, calls: [] };
  groups.set(thread, group);
  group.depth++;
}

export function failGroup(thread: HostThread, failure: unknown): void {
  const group = groups.get(thread);
  if (group !== undefined) group.failure ??= failure;
}

export function endGroup(thread: HostThread): unknown {
  const group = groups.get(thread);
  if (group === undefined) throw misuse("No group has been started");
  if (group.depth > 1) return void group.depth--;
  groups.delete(thread);
  if (group.failure !== undefined) throw group.failure;
  try {
    return carryOut(group.calls);
  } catch (thrown) {
    throw thrown instanceof NotYet ? new NotYet(thrown.ready.then(() => groups.set(thread, group))) : thrown;
  }
}

/** The handler returns what this does. */
export function submit(thread: HostThread, ...calls: (Operation | Joining)[]): unknown {
  const group = groups.get(thread);
  return group === undefined ? carryOut(calls) : void group.calls.push(...calls);
}

/** All that can throw `NotYet` comes before all that changes anything. */
function carryOut(calls: readonly (Operation | Joining)[]): Promise<unknown> | undefined {
  const joinings = calls.filter((call) => "join" in call);
  const transports = joinings.map((joining) => transportFor(joining, joinings));
  const operations = calls.filter((call) => "work" in call);
  const comms = new Set(operations.map(({ comm }) => comm));
  const batches = Array.from(comms, (comm) =>
    batchOf(
      comm,
      operations.filter((each) => each.comm === comm),
    ),
  );
  finishWrites();
  for (const batch of batches) queueBatch(batch);
  if (joinings.length === 0) return undefined;

  const joined = Promise.allSettled(joinings.map((joining, index) => join(joining, transports[index])));
  if (!joinings.every(({ isBlocking }) => isBlocking)) throw new StatusError("InProgress", "");
  return joined.then((outcomes) => {
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  });
}

/** MPI is left alone where all the ranks of a clique are in this group, since starting it waits for every process. */
function transportFor({ invitation }: Joining, all: readonly Joining[]): Mpi | undefined {
  if (invitation === undefined) return undefined;
  const { id, size } = invitation;
  const fellows = all.filter(
    (each) => each.invitation?.id.maker === id.maker && each.invitation.id.serial === id.serial,
  );
  const transport = fellows.length >= size ? undefined : mpi();
  if (transport?.isStarted === false) throw new NotYet(transport.start());
  return transport;
}

async function join({ result, device, isBlocking, join }: Joining, transport: Mpi | undefined): Promise<void> {
  const comm = new Comm(device, isBlocking);
  if (result === undefined) comm.close();
  else result.set(comm);
  try {
    comm.joined = await join(transport, comm.joining.signal);
  } catch (thrown) {
    comm.joined = asHipError(thrown);
    throw thrown;
  }
}

interface Batch {
  readonly communicator: Communicator;
  readonly plan: Plan;
  readonly streams: readonly [Stream, ...Stream[]];
}

function batchOf({ communicator }: Comm, operations: readonly Operation[]): Batch {
  const plan = new Plan();
  for (const { work } of operations) if (typeof work === "function") work(plan);
  const transfers = operations.flatMap(({ work }) => (typeof work === "function" ? [] : work));
  const toItself = transfers.filter(({ peer }) => peer === communicator.rank);
  if (2 * toItself.filter(({ isSend }) => isSend).length !== toItself.length) {
    throw misuse("A rank that sends to itself must receive that in the same group");
  }
  communicator.planExchange(plan, "direct", transfers);
  const streams = [...new Set(operations.map(({ stream }) => stream))] as [Stream, ...Stream[]];
  const sessions = new Set(streams.map(({ queue }) => queue.capture?.session));
  if (sessions.size > 1) throw misuse("The streams of a group must all be in one capture, or all in none");
  for (const session of sessions) if (session !== undefined) noteCapture(session, communicator);
  preparePlan(streams[0], plan);
  return { communicator, plan, streams };
}

const capturedRanks = new WeakMap<CaptureSession, Map<Clique, number>>();

/** A graph's exchanges run one after another, so one rank's would wait for ever for the next rank's. */
function noteCapture(session: CaptureSession, { clique, rank }: Communicator): void {
  const ranks = capturedRanks.get(session) ?? new Map<Clique, number>();
  capturedRanks.set(session, ranks);
  if ((ranks.get(clique) ?? rank) !== rank) {
    throw unsupported("The CPU device cannot capture several ranks of a communicator in one graph: give each its own");
  }
  ranks.set(clique, rank);
}

function makeFollow(later: Stream, earlier: Stream): void {
  const event = new QueueEvent(earlier.device.context, false);
  event.record(earlier.ordered());
  event.precede(later.ordered());
  event.resource.release();
}

function queueBatch({ communicator, plan, streams: [first, ...others] }: Batch): void {
  for (const other of others) makeFollow(first, other);
  queuePlan(first.ordered(), plan, [communicator.turn]);
  for (const other of others) makeFollow(other, first);
}
