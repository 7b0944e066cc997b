// What HIP keeps for each host thread: its current device and contexts, its own default stream, its capture mode.
import { captureError } from "../../../base/errors.js";
import { check } from "../define.js";
import type { Device, DeviceContext } from "./device.js";
import { findHandled } from "./handles.js";
import type { Program } from "./program.js";
import { type CaptureMode, Stream } from "./stream.js";

export const perThreadStreamHandle = 2;

export class HostThread {
  /** The thread whose call is being started. It changes at every `await`, and `after` puts it back. */
  static current: HostThread;

  device: Device;
  /** The driver API's stack. Its top, if any, is of `device`. */
  readonly contexts: DeviceContext[] = [];
  captureMode: CaptureMode = "Global";
  runsCallbacks = false;
  hasEnded = false;
  readonly #ownStreams = new Map<Device, Stream>();

  constructor(readonly program: Program) {
    this.device = program.device(0);
  }

  /** The stream that a `hipStream_t` means on this thread. */
  stream(handle: number): Stream {
    if (handle > perThreadStreamHandle) {
      const stream = findHandled(handle, Stream);
      check(stream, `0x${handle.toString(16)} is no live stream`, "hipErrorContextIsDestroyed");
      return stream;
    }
    const { device } = this;
    const isOwn = handle === perThreadStreamHandle || (handle === 0 && this.program.usesPerThreadStreams);
    if (!isOwn) return device.legacyStream;
    if (!this.#ownStreams.get(device)?.isOpen) this.#ownStreams.set(device, new Stream(device, "blocking", 0));
    return this.#ownStreams.get(device)!;
  }

  get defaultStream(): Stream {
    return this.stream(0);
  }

  /** For calls that a graph could not repeat, such as `hipMalloc`. Making one spoils the captures that forbid it. */
  checkNoCapture(): void {
    if (this.program.captures.size === 0 || this.captureMode === "Relaxed") return;
    const forbidding = [...this.program.captures].filter(({ thread, mode }) =>
      thread === this ? mode !== "Relaxed" : mode === "Global" && this.captureMode === "Global",
    );
    if (forbidding.length === 0) return;
    const error = captureError("hipErrorStreamCaptureUnsupported", "This call is not allowed during a capture");
    for (const { session } of forbidding) session.invalidate(error);
    throw error;
  }

  end(): void {
    this.hasEnded = true;
    for (const stream of this.#ownStreams.values()) if (stream.isOpen) stream.destroy();
  }
}
