// Making, asking and ending NCCL's communicators.
import { type CliqueId, Communicator, newCliqueId } from "../../../libraries/collectives/communicator.js";
import { lostRank } from "../../../libraries/collectives/mpi.js";
import {
  array,
  type CType,
  converted,
  input,
  int,
  nonNull,
  optional,
  out,
  pointer,
  type Reference,
  size,
  struct,
  uint,
} from "../../bridge/c-types.js";
import { api, check, despiteFaults } from "../../hip/define.js";
import { functions as memory } from "../../hip/memory.js";
import type { Device } from "../../hip/state/device.js";
import { orNull } from "../../hip/state/handles.js";
import { type Joining, submit } from "./groups.js";
import { type Comm, comm, mpi } from "./state.js";

const idMark = 0x68697074;
const { fitted: _, ...idWords } = array(size, 16);

/** The vendors declare it as 128 characters. */
const uniqueId: CType<CliqueId> = converted(
  idWords,
  ([mark, maker = 0, process = 0, serial = 0]) => {
    check(mark === idMark, "The id is not from ncclGetUniqueId");
    return { maker, process, serial };
  },
  ({ maker = 0, process = 0, serial = 0 }) => [idMark, maker, process, serial, ...new Array(12).fill(0)],
);

const config = optional(struct({ magic: uint, blocking: int }));
const [configMagic, undefinedInt, noColour, shrinkAborts] = [0xcafebeef, -(2 ** 31), -1, 1];

/** The other settings tune what the CPU device does not have. */
function isBlockingIn(given: Reference<{ magic: number; blocking: number }> | undefined, otherwise = true): boolean {
  if (given === undefined) return otherwise;
  const { magic, blocking } = given.get();
  check(magic === configMagic, "The configuration has not been set to NCCL_CONFIG_INITIALIZER");
  check([0, 1, undefinedInt].includes(blocking), `${blocking} does not say whether calls block`);
  return blocking !== 0;
}

interface Rank {
  readonly result: Reference<Comm>;
  readonly id: CliqueId;
  readonly size: number;
  readonly rank: number;
}

function joiningOf({ result, id, size, rank }: Rank, device: Device, isBlocking = true): Joining {
  check(rank >= 0 && rank < size, `There is no rank ${rank} among ${size}`);
  const { context, program } = device;
  const checkHealth = (): void => {
    if (program.hasFailed()) throw program.fault;
  };
  return {
    ...{ result, device, isBlocking, invitation: { id, size } },
    join: (mpi, signal) => Communicator.join(id, size, rank, { context, mpi, signal, checkHealth }),
  };
}

const result = out(comm);
const query = (answer: (comm: Comm) => number) =>
  api({ comm, value: out(int) }, ({ comm, value }) => value.set(answer(comm)));

/** Ends the handle. Returns the communicator behind it, if that came to be. */
function close(comm: Comm | undefined): Communicator | undefined {
  comm?.close();
  comm?.joining.abort(lostRank("A rank has given up joining"));
  return comm?.joined instanceof Communicator ? comm.joined : undefined;
}

export const communicatorFunctions = {
  GetUniqueId: api({ id: out(uniqueId) }, ({ id }) => id.set(newCliqueId(mpi()))),
  CommInitRank: api({ result, size: int, id: uniqueId, rank: int }, (call, thread) =>
    submit(thread, joiningOf(call, thread.device)),
  ),
  CommInitRankConfig: api({ result, size: int, id: uniqueId, rank: int, config }, (call, thread) =>
    submit(thread, joiningOf(call, thread.device, isBlockingIn(call.config))),
  ),
  // More ids only spread the load of the first rendezvous, so the first serves alone.
  CommInitRankScalable: api({ result, size: int, rank: int, ids: int, id: input(uniqueId), config }, (call, thread) => {
    check(call.ids > 0 && call.ids <= call.size, `${call.size} ranks cannot have ${call.ids} ids`);
    return submit(thread, joiningOf(call, thread.device, isBlockingIn(call.config)));
  }),
  CommInitAll: api({ results: result, size: int, ordinals: optional(int) }, ({ results, size, ordinals }, thread) => {
    check(size >= 0, `There cannot be ${size} devices`);
    const devices = Array.from({ length: size }, (_, rank) => ordinals?.get(rank) ?? rank);
    const id = newCliqueId(mpi());
    const joinings = devices.map((ordinal, rank) =>
      joiningOf({ result: results.at(rank), id, size, rank }, thread.program.device(ordinal)),
    );
    return submit(thread, ...joinings);
  }),
  CommSplit: api(
    { parent: comm, colour: int, key: int, result: out(orNull(comm)), config },
    ({ parent, colour, key, result, config }, thread) => {
      check(colour >= noColour, `${colour} is no colour`);
      const { communicator, device } = parent;
      result.set(undefined);
      return submit(thread, {
        ...{
          result: colour === noColour ? undefined : (result as Reference<Comm>),
          device,
          isBlocking: isBlockingIn(config, parent.isBlocking),
        },
        join: (_, signal) => communicator.split(colour, key, signal),
      });
    },
  ),
  CommShrink: api(
    { parent: comm, ranks: out(int), count: int, result, config, flags: int },
    ({ parent, ranks, count, result, config, flags }, thread) => {
      const { communicator, device } = parent;
      const excluded = ranks.list(count);
      const isOther = (rank: number): boolean => rank >= 0 && rank < communicator.size && rank !== communicator.rank;
      check(count > 0 && excluded.every(isOther), "The ranks to leave out must be some of the others");
      const isBlocking = isBlockingIn(config, parent.isBlocking);
      if (flags & shrinkAborts) communicator.abortOperations();
      return submit(thread, { result, device, isBlocking, join: (_, signal) => communicator.shrink(excluded, signal) });
    },
  ),

  CommFinalize: api({ comm: orNull(comm) }, ({ comm }) => comm?.communicator.idle()),
  CommDestroy: despiteFaults(api({ comm: orNull(comm) }, ({ comm }) => close(comm)?.destroy())),
  CommAbort: despiteFaults(
    api({ comm: orNull(comm) }, ({ comm }) => {
      const communicator = close(comm);
      communicator?.abortOperations();
      return communicator?.clique.leave(communicator.rank);
    }),
  ),

  CommCount: query(({ communicator }) => communicator.size),
  CommUserRank: query(({ communicator }) => communicator.rank),
  CommCuDevice: query(({ device }) => device.ordinal),

  // Every buffer is sent from where it lies, so registering one changes nothing.
  MemAlloc: memory.hipMalloc,
  MemFree: memory.hipFree,
  CommRegister: api({ comm, address: pointer, bytes: size, handle: out(pointer) }, ({ address, handle }) =>
    handle.set(address),
  ),
  CommDeregister: api({ comm, handle: pointer }, () => {}),
  CommWindowRegister: api(
    { comm, address: nonNull(pointer), bytes: size, window: out(pointer), flags: int },
    ({ address, window }) => window.set(address),
  ),
  CommWindowDeregister: api({ comm, window: pointer }, () => {}),
};
