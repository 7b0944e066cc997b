// Checks a launch's arguments against the kernel's signature, and packs them.
import { describeValue, HipError, mismatch } from "../base/errors.js";
import { writeAddress } from "../base/ffi.js";
import type { HandleType, OpaqueType, Parameter, PointerType, Signature } from "../codeobject/signature.js";
import {
  BadValue,
  type Encoder,
  encoderFor,
  explain,
  plainReference,
  type ReferenceType,
} from "../codeobject/values.js";
import type { Context } from "../runtime/context.js";
import type { Access } from "../runtime/queue/resource.js";
import { Bindable, type Binding } from "./bindable.js";
import { type ElementType, elementTypeFor, isSameType, nameOfType } from "./element-type.js";

/** Numbers, bigints, booleans, buffers, textures and `null`; arrays for vector types, and objects for structs. */
export type KernelArgument = number | bigint | boolean | null | object;

const commonScalars = ["i32", "u32", "f32"] as const;

/** Where a parameter's argument goes, and how. */
interface Slot {
  readonly offset: number;
  /** One of these very strings, which compare faster than one that was read from a file. */
  readonly scalar: (typeof commonScalars)[number] | undefined;
  readonly encode: Encoder;
}

export class ArgumentPacker {
  private readonly slots: readonly Slot[];
  /** Loops pass the same buffers again and again, so a launch shares the last one's list until they differ. */
  private accesses: Access[];
  private accessCount = 0;
  private isListShared = true;

  constructor(
    private readonly context: Context,
    private readonly signature: Signature,
    moduleAccess: Access,
  ) {
    this.accesses = [moduleAccess];
    this.slots = signature.parameters.map(({ offset, type }) => ({
      offset,
      scalar: commonScalars.find((name) => type.kind === "scalar" && name === type.scalar),
      encode: encoderFor(type, (reference) => this.referenceEncoder(reference, reference !== type)),
    }));
  }

  /** Writes the arguments over zero bytes, and returns the launch's accesses: the module's, and theirs. */
  pack(args: readonly unknown[], view: DataView, offset: number): readonly Access[] {
    const { slots } = this;
    if (args.length !== slots.length) throw this.wrongCount(args.length);
    this.accessCount = 1;
    this.isListShared = true;
    let index = 0;
    try {
      for (; index < slots.length; index++) {
        const slot = slots[index]!;
        const value = args[index];
        const at = offset + slot.offset;
        // The commonest arguments skip the encoder, whose call the engine cannot inline here.
        if (typeof value !== "number") slot.encode(view, at, value);
        else if (slot.scalar === "i32" && (value | 0) === value) view.setInt32(at, value, true);
        else if (slot.scalar === "u32" && value >>> 0 === value) view.setUint32(at, value, true);
        else if (slot.scalar === "f32" && Number.isFinite(Math.fround(value))) view.setFloat32(at, value, true);
        else slot.encode(view, at, value);
      }
    } catch (thrown) {
      const { name, parameters } = this.signature;
      const subject = `Kernel ${name}, parameter ${index + 1} (${declarationOf(parameters[index]!)})`;
      if (!(thrown instanceof HipError)) throw explain(thrown, subject);
      throw new HipError(thrown.code, thrown.kind, `${subject}: ${thrown.message}`);
    }
    if (this.accessCount < this.accesses.length) this.accesses = this.accesses.slice(0, this.accessCount);
    return this.accesses;
  }

  private wrongCount(given: number): HipError {
    const { name, parameters } = this.signature;
    const expected = `${parameters.length} argument${parameters.length === 1 ? "" : "s"}`;
    return mismatch(`Kernel ${name}(${parameters.map(declarationOf).join(", ")})`, expected, `${given}`);
  }

  /** A field may hold an address as a bigint, since that is how a struct is read from a buffer. */
  private referenceEncoder(type: ReferenceType, isField: boolean): Encoder {
    if (type.kind === "opaque") return this.opaqueEncoder(type);
    if (type.kind === "pointer" && type.isLocal) return plainReference(type);
    const encode = type.kind === "pointer" ? this.pointerEncoder(type) : this.handleEncoder(type);
    if (!isField) return encode;
    const encodePlain = plainReference(type);
    return (view, offset, value) => (typeof value === "bigint" ? encodePlain : encode)(view, offset, value);
  }

  private pointerEncoder({ pointee, pointsToConst }: PointerType): Encoder {
    const element = pointee && elementTypeFor(pointee);
    const alignment = pointee?.alignment || 1;
    // Text arrives as "u8", whichever sign the compiler gives to plain char.
    const isText = pointee?.name === "char";
    const accepts = (type: ElementType): boolean =>
      element === undefined || isSameType(type, element) || (isText && (type === "u8" || type === "i8"));
    const expected = element === undefined ? "a buffer or null" : `a buffer of ${nameOfType(element)}`;

    return (view, offset, value) => {
      if (value === null) return;
      const binding = value instanceof Bindable ? value.binding() : undefined;
      if (binding?.kind !== "memory") throw new BadValue(expected, describeValue(value));
      if (binding.type !== element && !accepts(binding.type))
        throw new BadValue(expected, describeType(binding.type, element));
      const past = binding.address & (alignment - 1);
      if (past !== 0)
        throw new BadValue(`a buffer aligned to ${alignment} bytes`, `one that starts ${past} bytes past that`);
      this.use(pointsToConst ? binding.read : binding.modify);
      writeAddress(view, offset, binding.address);
    };
  }

  private handleEncoder({ kind }: HandleType): Encoder {
    return (view, offset, value) => {
      const binding = value instanceof Bindable ? value.binding() : undefined;
      if (binding?.kind !== kind) throw new BadValue(`a ${kind}`, describeValue(value));
      this.bind(view, offset, binding);
    };
  }

  /** With no debug information, eight bytes may be a pointer or a handle. A number could be an int or a float. */
  private opaqueEncoder(type: OpaqueType): Encoder {
    const encodeBytes = plainReference(type);
    const encodeWord = plainReference({ ...type, kind: "pointer", pointee: undefined, pointsToConst: false });
    return (view, offset, value) => {
      if (type.size !== 8 || ArrayBuffer.isView(value) || typeof value === "number") encodeBytes(view, offset, value);
      else if (value instanceof Bindable) this.bind(view, offset, value.binding());
      else encodeWord(view, offset, value);
    };
  }

  private bind(view: DataView, offset: number, binding: Binding): void {
    for (const access of binding.kind === "memory" ? [binding.modify] : binding.accesses) this.use(access);
    view.setBigUint64(offset, binding.kind === "memory" ? BigInt(binding.address) : binding.handle, true);
  }

  private use(access: Access): void {
    const owner = access.resource.context;
    if (owner !== this.context && !this.context.peers.has(owner)) {
      const [id, otherId] = [this.context.properties.id, owner.properties.id];
      const given = `memory of ${id === otherId ? "another handle to " : ""}${otherId}`;
      throw new BadValue(`memory of device ${id}, or of one that it has peer access to`, given);
    }
    const index = this.accessCount++;
    if (index < this.accesses.length && this.accesses[index] === access) return;
    if (this.isListShared) this.accesses = this.accesses.slice();
    this.isListShared = false;
    this.accesses[index] = access;
  }
}

function declarationOf({ name, type }: Parameter): string {
  return name === "" ? type.name : `${type.name} ${name}`;
}

function describeType(given: ElementType, wanted: ElementType | undefined): string {
  const isNamesake = wanted !== undefined && nameOfType(given) === nameOfType(wanted);
  return `one of ${nameOfType(given)}${isNamesake ? " with another layout" : ""}`;
}
