// The driver API's contexts. Each owns what was made while it was current, and shares the rest of its device's state.
import { check } from "../define.js";
import type { Device } from "./device.js";
import { Handled } from "./handles.js";
import { HostThread } from "./thread.js";

/** Something that goes when its context is destroyed or reset. */
export interface ContextResource {
  destroy(): void;
}

export class DeviceContext extends Handled {
  /** CUDA fixes the size of the heap, or of the buffer of `printf`, once a kernel that can use it has been launched. */
  readonly fixedLimits = new Set<string>();

  /** Counts its creation, and each `cuCtxAttach` that has not been followed by `cuCtxDetach`. */
  attachments = 1;

  constructor(
    readonly device: Device,
    public flags: number,
    /** False for a context of HIP's, which is only a name for its device. */
    readonly ownsResources: boolean,
  ) {
    super();
  }

  get isActive(): boolean {
    return this.isOpen;
  }
}

/** The context that the runtime API uses. Its handle never changes, but it is active only while it has users. */
export class PrimaryContext extends DeviceContext {
  #users = 0;
  #isHeldByRuntime = false;
  #isActive = false;

  constructor(device: Device) {
    super(device, 0, true);
  }

  override get isActive(): boolean {
    return this.#isActive;
  }

  retain(): void {
    this.#users++;
    this.#isActive = true;
  }

  /** The runtime counts as one user, however many threads call it. */
  retainForRuntime(): void {
    if (!this.#isHeldByRuntime) this.#users++;
    this.#isHeldByRuntime = true;
    this.#isActive = true;
  }

  get hasUsers(): boolean {
    return this.#users > 0;
  }

  release(): void {
    check(this.hasUsers, "The primary context has not been retained", "hipErrorInvalidContext");
    if (--this.#users === 0) this.#isHeldByRuntime = false;
  }

  /** The driver API's users keep their references, and have to retain the context again to go on. */
  deactivate(): void {
    if (this.#isHeldByRuntime) this.release();
    this.#isHeldByRuntime = false;
    this.#isActive = false;
    this.fixedLimits.clear();
  }
}

/** All that a device's contexts own. */
export class ContextResources {
  readonly #owners = new Map<ContextResource, DeviceContext>();

  constructor(private readonly device: Device) {}

  /** Unless an owner is given, it belongs to the context of the thread whose call is being served. */
  add(resource: ContextResource, owner = HostThread.current.ownerOn(this.device)): void {
    this.#owners.set(resource, owner);
  }

  delete(resource: ContextResource): boolean {
    return this.#owners.delete(resource);
  }

  /** The primary context stands in for what no context owns, such as a variable. */
  ownerOf(resource: ContextResource): DeviceContext {
    return this.#owners.get(resource) ?? this.device.primaryContext;
  }

  /** Destroys the newest first, since it may refer to older ones. The device must be idle. */
  destroyAllOf(context: DeviceContext): void {
    for (const [resource, owner] of [...this.#owners].reverse()) if (owner === context) resource.destroy();
  }
}
