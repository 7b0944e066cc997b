// What stands behind an `ncclComm_t`, and how a failure reaches the program.
import { asHipError, type HipError } from "../../../base/errors.js";
import { once } from "../../../base/once.js";
import type { Reduction } from "../../../libraries/collectives/algorithms.js";
import type { Communicator } from "../../../libraries/collectives/communicator.js";
import { Mpi, misuse } from "../../../libraries/collectives/mpi.js";
import type { Device } from "../../hip/state/device.js";
import { Handled, handleOf } from "../../hip/state/handles.js";
import type { Program } from "../../hip/state/program.js";
import type { Stream } from "../../hip/state/stream.js";
import type { HostThread } from "../../hip/state/thread.js";
import { StatusError } from "../define.js";
import { nativeCode } from "../native-code.js";

export const mpi = once(() => Mpi.find(nativeCode()));

export class Comm extends Handled {
  /** Those that `ncclRedOpCreatePreMulSum` has made, by their numbers. */
  readonly reductions = new Map<number, Reduction>();
  readonly joining = new AbortController();
  /** Undefined while its ranks are still joining. */
  joined: Communicator | HipError | undefined = undefined;

  constructor(
    readonly device: Device,
    /** Otherwise the call that makes it returns at once, and the program asks when it is ready. */
    readonly isBlocking: boolean,
  ) {
    super();
  }

  get failure(): HipError | undefined {
    return this.joined instanceof Error ? this.joined : this.joined?.clique.failure;
  }

  get communicator(): Communicator {
    if (this.joined instanceof Error) throw this.joined;
    if (this.joined === undefined) throw new StatusError("InvalidArgument", "The communicator is not ready yet");
    return this.joined;
  }

  /** A default stream is that of the communicator's device, whichever device is current. */
  streamFor(thread: HostThread, handle: number): Stream {
    const { selectedDevice } = thread;
    thread.selectedDevice = this.device;
    try {
      const stream = thread.stream(handle);
      if (stream.device !== this.device) throw misuse("The stream and the communicator are of different devices");
      return stream;
    } finally {
      thread.selectedDevice = selectedDevice;
    }
  }
}

export const comm = handleOf(Comm);

/** Leaves the error's message for `ncclGetLastError`, and returns it as NCCL classes it. */
export function reported({ host }: Program, thrown: unknown): HipError {
  const error = asHipError(thrown);
  host.process.func("void noteCollectiveError(const char*)")(error.message);
  return error.kind === "lost" ? new StatusError("RemoteError", error.message, error.code) : error;
}
