// PTX's loads, stores, atomics and fences. All address spaces are the host's one.
import { compareAndSwap, updateAtomically, widestAccessBytes } from "../ir/atomics.js";
import type { Load } from "../ir/instructions.js";
import { dynamicSharedSymbol, intrinsics } from "../ir/intrinsics.js";
import { present } from "../ir/invariant.js";
import { addressOf, int, type Value } from "../ir/model.js";
import { i1, i8, i32, i64, intType, pointer, voidType } from "../ir/types.js";
import { formatOf, holding, isNarrow, numbersIn } from "./formats.js";
import { field, packed } from "./integers.js";
import { expect } from "./parse.js";
import { type PtxType, reinterpret, type Step, type Translations, typeNamed, u32 } from "./step.js";

const u64 = typeNamed("u64")!;
/** An atomic access is seen by the whole machine, which serves for each of these. */
const scopes = ["cta", "cluster", "gpu", "sys"];
const orderings = { relaxed: "monotonic", acquire: "acquire", release: "release", acq_rel: "acq_rel" } as const;

function takeSpace(step: Step): string | undefined {
  return step.take("global", "shared", "shared::cta", "local", "const");
}

/** An operand such as `[a+16]`. Code keeps an address in shared memory as its low 32 bits. */
export function address(step: Step, index: number, space: string | undefined): Value {
  const { builder } = step;
  const [, base, offset] = /^\[([^+-]+)\+?(.*)\]$/.exec(step.text(index)) ?? [];
  expect(base);
  const start = space?.startsWith("shared")
    ? inSharedMemory(step, step.read(base, u32))
    : reinterpret(builder, step.read(base, u64), pointer);
  return offset ? builder.offset(start, step.read(offset, typeNamed("s64")!)) : start;
}

/** The sum is of integers: an offset from one variable would be taken never to reach another. */
export function inSharedMemory({ builder }: Step, lowBits: Value): Value {
  const anchor = reinterpret(builder, addressOf(dynamicSharedSymbol), i64);
  const distance = builder.binary("sub", lowBits, builder.resize(anchor, i32));
  return reinterpret(builder, builder.binary("add", anchor, builder.resize(distance, i64, "sext")), pointer);
}

/** Takes the hints about caches. Returns whether the last operand is one too, as it is with `.L2::cache_hint`. */
function skipCacheHints(step: Step): boolean {
  const hasPolicy = step.take("L2::cache_hint") !== undefined;
  if (hasPolicy) step.skipOperand(step.operands.length - 1);
  step.skip(/^L[12](::.*)?$/);
  return hasPolicy;
}

/** Whether other threads may watch a load or store, as its modifiers say. */
function takeManner(step: Step, isStore: boolean): Pick<Load, "flags" | "ordering"> {
  const order = step.take("relaxed", isStore ? "release" : "acquire");
  if (order) step.require(...scopes);
  // These cache operators go past a multiprocessor's own cache, so blocks use them to publish values and to poll.
  const isVolatile = step.take("volatile", "mmio", "cg", isStore ? "wt" : "cv");
  step.skip(isStore ? /^(weak|wb|cs)$/ : /^(weak|ca|cs|lu|nc)$/);
  return { flags: isVolatile ? ["volatile"] : [], ordering: order && orderings[order] };
}

/** `ld`, `ldu` and `st`. A vector that other threads may watch moves as one integer, or one for each 16 bytes. */
function access(step: Step): void {
  const { builder } = step;
  const isStore = step.name === "st";
  const [type, manner] = [step.type(), takeManner(step, isStore)];
  const registers = step.members(isStore ? 1 : 0);
  expect(registers.length === Number(step.take("v2", "v4", "v8")?.[1] ?? 1));
  skipCacheHints(step);
  const start = address(step, isStore ? 0 : 1, takeSpace(step));
  const isWatched = manner.ordering !== undefined || manner.flags.length > 0;
  const together = isWatched ? Math.min(registers.length, widestAccessBytes / type.ir.size) : 1;
  const [element, whole] = together > 1 ? [intType(type.bits), intType(together * type.bits)] : [type.ir, type.ir];
  for (let first = 0; first < registers.length; first += together) {
    const [place, group] = [builder.offset(start, first * type.ir.size), registers.slice(first, first + together)];
    if (isStore) {
      const elements = group.map((register) => builder.bitcast(step.read(register, type), element));
      Object.assign(builder.store(packed(builder, elements), place), manner);
      continue;
    }
    const loaded = Object.assign(builder.load(whole, place), manner);
    for (const [index, register] of group.entries()) {
      const value = together > 1 ? field(builder, loaded, index * type.bits, type.bits, false, type.bits) : loaded;
      step.write(register, value, type.isSigned);
    }
  }
}

function atomicName(name: string, { isFloat, isSigned }: PtxType): string {
  if (name === "min" || name === "max") return isSigned ? name : `u${name}`;
  if (name === "inc" || name === "dec") return `u${name}_wrap`;
  return name === "exch" ? "xchg" : isFloat ? "fadd" : name;
}

/** `atom`, and `red`, which has no destination. A later pass flushes the subnormals of floats in global memory. */
function atomic(step: Step): void {
  const { builder } = step;
  const first = step.name === "atom" ? 1 : 0;
  const type = step.type();
  const name = step.require("and", "or", "xor", "cas", "exch", "add", "inc", "dec", "min", "max");
  expect(type.bits <= 64 && (!type.isFloat || name === "add"));
  const ordering = orderings[step.take("relaxed", "acquire", "release", "acq_rel") ?? "relaxed"];
  step.take(...scopes);
  skipCacheHints(step);
  const [place, value] = [address(step, first, takeSpace(step)), step.read(first + 1, type)];
  let old: Value;
  if (name === "cas") old = compareAndSwap(builder, [place, value, step.read(3, type)], ordering);
  else if (type.isFloat && isNarrow(formatOf(type))) old = addNarrowFloats(step, place, value, type, ordering);
  else {
    const manner = { ordering, alignment: type.ir.size, operation: atomicName(name, type) };
    old = builder.emit("atomicrmw", type.ir, [place, value], manner);
  }
  if (first > 0) step.write(0, old);
}

/** Adds 16-bit numbers, or pairs of them. These keep their subnormals, as `.noftz` must say. */
function addNarrowFloats(step: Step, place: Value, value: Value, type: PtxType, ordering: string): Value {
  const { builder } = step;
  step.require("noftz");
  const amounts = numbersIn(builder, value, type);
  return updateAtomically(builder, place, intType(type.bits), ordering, (old) => {
    const sums = numbersIn(builder, old, type).map((number, index) =>
      builder.binary("fadd", number, present(amounts[index], "both operands have as many numbers")),
    );
    return holding(builder, sums, formatOf(type));
  });
}

function fence(step: Step): void {
  // A block runs on one thread.
  const flags = step.require(...scopes, "gl") === "cta" ? ["singlethread"] : [];
  step.skip(/^(sc|acq_rel|acquire|release)$/);
  step.builder.emit("fence", voidType, [], { ordering: "seq_cst", flags });
}

/** `cp.async` copies at once, so there is never anything to wait for. */
export function copy(step: Step): void {
  const { builder } = step;
  step.require("async");
  const form = step.require("ca", "cg", "commit_group", "wait_group", "wait_all");
  if (form === "wait_group") step.skipOperand(0);
  if (form !== "ca" && form !== "cg") return;
  const hasPolicy = skipCacheHints(step);
  const [to, from] = [address(step, 0, takeSpace(step)), address(step, 1, takeSpace(step))];
  const bytes = step.read(2, u32);
  const isPartial = step.operands.length > 3 + Number(hasPolicy);
  expect(!isPartial || step.machine.register(step.text(3))?.type !== i1);
  const copied = isPartial ? step.read(3, u32) : bytes;
  if (isPartial) builder.call("llvm.memset.p0.i64", voidType, to, int(i8, 0), builder.resize(bytes, i64), int(i1, 0));
  builder.call("llvm.memcpy.p0.p0.i64", voidType, to, from, builder.resize(copied, i64), int(i1, 0));
}

/** `isspacep`. The spaces are in the order of their numbers in include/hipts/cpu/intrinsics.h. */
function testSpace(step: Step): void {
  const { builder } = step;
  const spaces = ["global", "shared", "const", "param", "local"];
  const space = step.take("shared::cta", "shared::cluster") ? "shared" : step.require(...spaces);
  const found = builder.call(intrinsics.spaceOf, i32, reinterpret(builder, step.read(1, u64), pointer));
  step.write(0, builder.compare("eq", found, spaces.indexOf(space)));
}

function convertAddress(step: Step): void {
  const type = step.type();
  const [isToSpace, space] = [step.take("to"), takeSpace(step)];
  const widens = !isToSpace && space?.startsWith("shared");
  step.write(0, widens ? inSharedMemory(step, step.read(1, u32)) : step.read(1, type));
}

/** `prefetch`, `applypriority` and `discard`, all of which a cache is free to ignore. */
function adviseCache(step: Step): void {
  takeSpace(step);
  skipCacheHints(step);
  for (const index of step.operands.keys()) step.skipOperand(index);
}

/** A policy is an opaque hint for a cache, and nothing here reads one. */
function createPolicy(step: Step): void {
  step.require("fractional", "range", "cvt");
  step.require("b64");
  adviseCache(step);
  step.write(0, int(i64, 0));
}

export const memoryOperations: Translations = {
  ...{ ld: access, ldu: access, st: access, atom: atomic, red: atomic },
  ...{ membar: fence, fence, cvta: convertAddress, isspacep: testSpace, createpolicy: createPolicy },
  ...{ prefetch: adviseCache, prefetchu: adviseCache, applypriority: adviseCache, discard: adviseCache },
};
