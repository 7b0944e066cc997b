// Lays out a module's variables, and writes down their first values.

import { roundUp } from "../../../base/numbers.js";
import { readableName } from "../../../codeobject/readable-names.js";
import { type Constant, type IrModule, refusal } from "../../ir/model.js";
import { float, memberOf, storeSize } from "../../ir/types.js";
import { managedSuffix } from "../../prepare/variables.js";

/** A module's variables, which the loader lays out in zeroed memory aligned to 4096. */
export interface GlobalsImage {
  readonly bytes: number;
  readonly initialData: readonly { readonly offset: number; readonly data: Uint8Array }[];
  /** Offsets of 64-bit words to which the image's own address is added. */
  readonly relocations: readonly number[];
  /** Where each variable lies, by symbol. */
  readonly offsets: ReadonlyMap<string, number>;
}

/** Among the offsets, it marks the pointer through which kernels reach a managed variable. */
export const pointerSuffix = ".pointer";

/** Variables that are not shared and have a definition, by symbol. */
export function layOutGlobals(module: IrModule): { offsets: Map<string, number>; bytes: number } {
  const offsets = new Map<string, number>();
  let bytes = 0;
  for (const { name, type, alignment, space, initializer } of module.variables.values()) {
    if (space === "shared" || !initializer) continue;
    offsets.set(name, roundUp(bytes, Math.max(alignment, type.size >= 256 ? 256 : 1)));
    bytes = offsets.get(name)! + Math.max(type.size, 1);
  }
  return { offsets, bytes };
}

export function globalsImage(module: IrModule): GlobalsImage {
  const { offsets, bytes } = layOutGlobals(module);
  const initialData: { offset: number; data: Uint8Array }[] = [];
  const relocations: number[] = [];
  for (const [name, offset] of offsets) {
    const initializer = module.variables.get(name)!.initializer!;
    if (initializer.kind === "zero" || initializer.kind === "undefined") continue;
    const data = new Uint8Array(initializer.type.size);
    encode(initializer, data, 0, (symbol, position) => {
      if (!offsets.has(symbol))
        throw refusal(`${readableName(name)}, whose initialiser holds the address of ${readableName(symbol)}`);
      relocations.push(offset + position);
      return offsets.get(symbol)!;
    });
    initialData.push({ offset, data });
  }
  for (const [name, offset] of [...offsets].filter(([each]) => offsets.has(each + managedSuffix))) {
    offsets.set(name + pointerSuffix, offset).set(name, offsets.get(name + managedSuffix)!);
  }
  return { bytes, initialData, relocations, offsets };
}

type Relocate = (symbol: string, position: number) => number;

function encode(constant: Constant, data: Uint8Array, position: number, relocate: Relocate): void {
  const write = (bits: bigint): void => {
    for (let byte = 0; byte < storeSize(constant.type); byte++) {
      data[position + byte] = Number((bits >> BigInt(byte * 8)) & 255n);
    }
  };
  if (constant.kind === "int") write(constant.type.text === "i1" ? constant.value & 1n : constant.value);
  else if (constant.kind === "float") write(floatBits(constant.text, constant.type === float));
  else if (constant.kind === "address") write(BigInt(relocate(constant.symbol, position) + constant.offset));
  else if (constant.kind === "bytes") data.set(constant.data, position);
  else if (constant.kind === "aggregate") {
    for (const [index, element] of constant.elements.entries()) {
      encode(element, data, position + memberOf(constant.type, index).offset, relocate);
    }
  }
}

/** LLVM prints 16-bit floats as their bits, and the others as a double, in decimal or as its bits. */
function floatBits(text: string, isSingle: boolean): bigint {
  if (/^0x[HR]/.test(text)) return BigInt(`0x${text.slice(3)}`);
  const view = new DataView(new ArrayBuffer(8));
  if (text.startsWith("0x")) view.setBigUint64(0, BigInt(text));
  else view.setFloat64(0, Number(text));
  const [bits, value] = [view.getBigUint64(0), view.getFloat64(0)];
  if (!isSingle) return bits;
  if (Number.isNaN(value)) return ((bits >> 63n) << 31n) | ((bits >> 29n) & 0x7fffffffn);
  view.setFloat32(0, value);
  return BigInt(view.getUint32(0));
}
