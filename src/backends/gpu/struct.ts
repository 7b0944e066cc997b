// A C struct that is filled in and passed to the driver, which copies it before the call returns.
import { addressOf, writeAddress } from "../../base/ffi.js";
import type { Field, Layout, Layouts } from "./table.js";

/** A list fills a field and those of the same type that follow it. */
export type FieldValues<FieldName extends string> = Partial<Record<FieldName, number | readonly number[]>>;

export type StructOf<Name extends keyof Layouts> = Struct<keyof Layouts[Name]["fields"] & string>;

export class Struct<FieldName extends string> {
  readonly address: number;
  readonly words: Uint32Array;
  readonly #view: DataView;
  readonly #fields: Readonly<Record<FieldName, Field>>;

  constructor(layout: Layout<FieldName>) {
    this.words = new Uint32Array(new ArrayBuffer(layout.bytes));
    this.address = addressOf(this.words);
    this.#view = new DataView(this.words.buffer);
    this.#fields = layout.fields;
  }

  /** Sets these fields, clears the rest, and returns the struct's address. */
  fill(values: FieldValues<FieldName>): number {
    this.words.fill(0);
    for (const name in values) {
      const [, offset, type] = this.#fields[name];
      for (const [index, value] of [values[name] ?? 0].flat().entries()) {
        if (type === "u64") writeAddress(this.#view, offset + 8 * index, value);
        else if (type === "u32") this.#view.setUint32(offset + 4 * index, value, true);
        else this.#view.setFloat32(offset + 4 * index, value, true);
      }
    }
    return this.address;
  }

  /** Where a field is in `words`. */
  indexOf(name: FieldName): number {
    return this.#fields[name][1] / 4;
  }
}
