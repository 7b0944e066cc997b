// The pass `restore-alignments`: gives an access through a cast of an array the alignment of its own type.
//
// In `*(float4*)&tile[i]`, clang takes the alignment from the declaration of `tile`, and nvcc from `float4`. So a GPU
// fails on a misaligned one, though the IR allows it. Such an access is known by not fitting its array's elements.
// Its type is no longer in the IR, but debug information lists the types of all of a module's casts, and the alignment is
// raised only if every type that it could be demands that.
import { accessedAddress, accessedType } from "../analysis/memory.js";
import { rewrite } from "../ir/edit.js";
import { type Alloca, instruction, isOp } from "../ir/instructions.js";
import { llvmIntrinsicOf } from "../ir/intrinsics.js";
import type { Metadata, MetadataNode } from "../ir/metadata.js";
import type { IrModule, Value } from "../ir/model.js";
import { arrayType, i8, isScalar, pointer, type Type } from "../ir/types.js";

/** In bytes. A struct's alignment is known only if it was asked for, and is 1 otherwise. */
interface Struct {
  readonly size: number;
  readonly alignment: number;
}

export function restoreAlignments(module: IrModule, metadata: Metadata): void {
  const structs = structsCastTo(metadata);
  /** If the access could be cast from an array's elements, this aligns the array for it, and returns true. */
  const alignsArray = (address: Value, bytes: number): boolean => {
    let root = address;
    while (isOp(root, "offset", "bitcast")) root = root.operands[0];
    const array = root.kind === "address" ? module.variables.get(root.symbol) : undefined;
    if (array?.type.kind !== "array") return false;
    const element = innermost(array.type);
    if (element.size > bytes || (element.size === bytes && !isScalar(element))) return false;
    module.variables.set(array.name, { ...array, alignment: Math.max(array.alignment, bytes) });
    return true;
  };
  // A scalar could be the member of a packed struct.
  const areScalarsAligned = structs.every(({ alignment }) => alignment > 1);
  const isVector = (bytes: number): boolean => {
    const candidates = structs.filter(({ size }) => size === bytes);
    return bytes <= 16 && candidates.length > 0 && candidates.every(({ alignment }) => alignment === bytes);
  };
  for (const fn of module.functions.values()) {
    const temporaries: Alloca[] = [];
    rewrite(fn, (each, builder) => {
      if (isOp(each, "load", "store") && areScalarsAligned) {
        const type = accessedType(each);
        const claimsLess = isScalar(type) && each.alignment < type.alignment;
        if (claimsLess && alignsArray(accessedAddress(each), type.size)) each.alignment = type.alignment;
      }
      const size = each.op === "call" && llvmIntrinsicOf(each) === "memcpy" ? each.operands[2] : undefined;
      if (each.op !== "call" || size?.kind !== "int" || !isVector(Number(size.value))) return undefined;
      const bytes = Number(size.value);
      const [to, from, ...rest] = each.operands as [Value, Value, ...Value[]];
      const [toIsCast, fromIsCast] = [alignsArray(to, bytes), alignsArray(from, bytes)];
      if (!toIsCast && !fromIsCast) return undefined;
      // A copy has one alignment for both of its sides, so this one goes by way of a local.
      const temporary = instruction("alloca", pointer, [], { allocated: arrayType(i8, bytes), alignment: bytes });
      temporaries.push(temporary);
      builder.append({ ...each, operands: [temporary, from, ...rest], alignment: fromIsCast ? bytes : each.alignment });
      return builder.append({
        ...each,
        operands: [to, temporary, ...rest],
        alignment: toIsCast ? bytes : each.alignment,
      });
    });
    fn.blocks[0]?.instructions.unshift(...temporaries);
  }
}

function innermost(type: Type): Type {
  return type.kind === "array" ? innermost(type.element) : type;
}

/** The structs to which the module casts a pointer or a reference. */
function structsCastTo(metadata: Metadata): Struct[] {
  const casts = metadata.nodesOfKind("DICompileUnit").flatMap((unit) => unit.link("retainedTypes")?.items() ?? []);
  return casts.flatMap((cast) => {
    const address = plainType(cast);
    const isAddress = /_(pointer|reference)_type$/.test(address?.field("tag") ?? "");
    const target = isAddress ? plainType(address?.link("baseType")) : undefined;
    if (target?.kind !== "DICompositeType") return [];
    return { size: (target.number("size") ?? 0) / 8, alignment: (target.number("align") ?? 8) / 8 };
  });
}

function plainType(type: MetadataNode | undefined): MetadataNode | undefined {
  const isWrapper = /_(typedef|(const|volatile|restrict)_type)$/.test(type?.field("tag") ?? "");
  return isWrapper ? plainType(type!.link("baseType")) : type;
}
