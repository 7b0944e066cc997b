// The opaque pointers that stand for streams, events and the like. None is ever reused, so a stale one is caught.
import type { HipErrorCode } from "../../../base/errors.js";
import { badArgument, type CType, converted, pointer } from "../../bridge/c-types.js";

const open = new Map<number, Handled>();
let lastHandle = 0x10000;

export abstract class Handled {
  readonly handle: number;

  constructor() {
    lastHandle += 8;
    this.handle = lastHandle;
    open.set(this.handle, this);
  }

  get isOpen(): boolean {
    return open.has(this.handle);
  }

  /** From now on the handle is refused. */
  close(): void {
    open.delete(this.handle);
  }
}

type ClassOf<Instance> = abstract new (...parameters: never[]) => Instance;

export function findHandled<Instance>(handle: number, kind: ClassOf<Instance>): Instance | undefined {
  const found = open.get(handle);
  return found instanceof kind ? found : undefined;
}

/** `code` is the error for a handle that is null, stale or of another kind. */
export function handleOf<Instance extends Handled>(kind: ClassOf<Instance>, code?: HipErrorCode): CType<Instance> {
  const find = (handle: number): Instance => {
    const found = findHandled(handle, kind);
    if (found === undefined) throw badArgument(`0x${handle.toString(16)} is no live ${kind.name}`, code);
    return found;
  };
  return converted(pointer, find, (instance) => (instance as Instance).handle);
}

/** `type` is a handle. */
export function orNull<Instance>(type: CType<Instance>): CType<Instance | undefined> {
  return {
    ...type,
    read: (address) => (pointer.read(address) === 0 ? undefined : type.read(address)),
    write: (address, value) => (value === undefined ? pointer.write(address, 0) : type.write(address, value as never)),
  };
}
