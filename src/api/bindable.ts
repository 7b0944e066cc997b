// The objects that can be a kernel's arguments, or be named in `reads` and `writes`.
import { invalidValue } from "../base/errors.js";
import { checkList } from "../base/options.js";
import type { Access } from "../runtime/queue/resource.js";
import type { ElementType } from "./element-type.js";

/** How an object appears to a kernel. */
export type Binding =
  | {
      readonly kind: "memory";
      readonly type: ElementType;
      readonly address: number;
      readonly read: Access;
      readonly modify: Access;
    }
  | { readonly kind: "texture" | "surface"; readonly handle: bigint; readonly accesses: readonly Access[] };

/** A buffer, a texture or a surface. */
export abstract class Bindable {
  /** @internal Throws if the object has been disposed. */
  abstract binding(): Binding;
  abstract dispose(): void;

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export interface AccessOptions {
  /** What the work reads without being passed it, as through pointers in device memory. */
  readonly reads?: readonly Bindable[];
  /** What it may write in that way. */
  readonly writes?: readonly Bindable[];
}

export function namedAccesses(subject: string, options: AccessOptions | undefined): Access[] {
  return (["reads", "writes"] as const).flatMap((key) =>
    checkList(`${subject}, ${key}`, options?.[key]).flatMap((object) => {
      if (!(object instanceof Bindable)) throw invalidValue(`${subject}, ${key}`, "buffers or textures", object);
      const binding = object.binding();
      if (binding.kind !== "memory") return binding.accesses;
      return key === "reads" ? binding.read : binding.modify;
    }),
  );
}
