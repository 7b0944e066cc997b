// What HIP keeps for each host thread: its current device and contexts, its own default stream, its capture mode.
import { captureError } from "../../../base/errors.js";
import { type ApiFunction, type CallRules, check } from "../define.js";
import type { DeviceContext } from "./contexts.js";
import type { Device } from "./device.js";
import { findHandled } from "./handles.js";
import type { Program } from "./program.js";
import { type CaptureMode, Stream } from "./stream.js";

export const perThreadStreamHandle = 2;

export class HostThread {
  /** The thread whose call is being started. It changes at every `await`, and `after` puts it back. */
  static current: HostThread;

  /** The device of the top context, or the one that the runtime would use if there is no context yet. */
  selectedDevice: Device;
  /** Those of the call that is being served. */
  rules: CallRules = { followsHip: false, callsDriver: false, isPerThread: false };
  captureMode: CaptureMode = "Global";
  runsCallbacks = false;
  readonly #contexts: DeviceContext[] = [];
  readonly #ownStreams = new Map<Device, Stream>();

  constructor(readonly program: Program) {
    this.selectedDevice = program.device(0);
  }

  /**
   * Begins a call. The runtime API starts the driver and makes a context current by itself. The driver API leaves both
   * to the program, and its calls fail without a context only if they go on to ask for `context` or `device`.
   */
  enter({ bindsNoContext, needsNoInitialisation }: ApiFunction): void {
    if (this.callsDriver) {
      check(
        this.program.isInitialised || needsNoInitialisation,
        "cuInit has not been called",
        "hipErrorNotInitialized",
      );
      return;
    }
    this.program.isInitialised = true;
    if (bindsNoContext) return;
    const { primaryContext } = this.selectedDevice;
    if (this.topContext === undefined) this.pushContext(primaryContext);
    if (this.ownerOn(this.selectedDevice) === primaryContext) primaryContext.retainForRuntime();
  }

  get followsHip(): boolean {
    return this.rules.followsHip;
  }

  get callsDriver(): boolean {
    return this.rules.callsDriver;
  }

  get topContext(): DeviceContext | undefined {
    return this.#contexts.at(-1);
  }

  /** Throws in a call of the driver API that has no usable context. */
  checkContext(): void {
    if (!this.callsDriver) return;
    const { topContext } = this;
    check(topContext, "No context is current", "hipErrorInvalidContext");
    check(topContext.isActive, "The current context has been destroyed", "hipErrorContextIsDestroyed");
  }

  get context(): DeviceContext {
    this.checkContext();
    return this.topContext ?? this.selectedDevice.primaryContext;
  }

  get device(): Device {
    this.checkContext();
    return this.selectedDevice;
  }

  /** The context that would own something that this thread made on the device now. */
  ownerOn(device: Device): DeviceContext {
    const top = this.topContext;
    return top?.device === device && top.ownsResources && top.isOpen ? top : device.primaryContext;
  }

  pushContext(context: DeviceContext): void {
    this.#contexts.push(context);
    this.selectedDevice = context.device;
  }

  popContext(): void {
    this.#contexts.pop();
    this.selectedDevice = this.topContext?.device ?? this.selectedDevice;
  }

  replaceContext(context: DeviceContext | undefined): void {
    this.popContext();
    if (context !== undefined) this.pushContext(context);
  }

  /** The stream that a `hipStream_t` means on this thread. */
  stream(handle: number): Stream {
    if (handle > perThreadStreamHandle) {
      const stream = findHandled(handle, Stream);
      check(stream, () => `0x${handle.toString(16)} is no live stream`, "hipErrorContextIsDestroyed");
      return stream;
    }
    const { device } = this;
    const isOwn = handle === perThreadStreamHandle || (handle === 0 && this.rules.isPerThread);
    if (!isOwn) return device.legacyStream;
    if (!this.#ownStreams.get(device)?.isOpen) this.#ownStreams.set(device, new Stream(device, "blocking", 0));
    return this.#ownStreams.get(device)!;
  }

  get defaultStream(): Stream {
    return this.stream(0);
  }

  /** For calls that a graph could not repeat, such as `hipMalloc`. One invalidates the captures that forbid it. */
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

  /** As `checkNoCapture`, for the calls that only CUDA forbids. */
  checkNoCudaCapture(): void {
    if (!this.followsHip) this.checkNoCapture();
  }

  end(): void {
    for (const stream of this.#ownStreams.values()) if (stream.isOpen) stream.destroy();
  }
}
