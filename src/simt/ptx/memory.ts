// PTX's loads, stores, atomics and fences. All address spaces are the host's one.
import { dynamicSharedSymbol } from "../ir/intrinsics.js";
import { addressOf, int, type Value } from "../ir/model.js";
import { i1, i8, i32, i64, pointer, structType, voidType } from "../ir/types.js";
import { expect } from "./parse.js";
import { type PtxType, reinterpret, type Step, type Translations, typeNamed, u32 } from "./step.js";

const u64 = typeNamed("u64")!;
const cacheHint = /^(ca|cg|cs|lu|wb|wt|nc|weak|L[12](::.*)?)$/;
const scope = /^(cta|cluster|gpu|sys|gl)$/;
const orderings = { relaxed: "monotonic", acquire: "acquire", release: "release", acq_rel: "acq_rel" } as const;

function takeSpace(step: Step): string | undefined {
  return step.take("global", "shared", "shared::cta", "local", "const");
}

/** An operand such as `[a+16]`. Code keeps an address in shared memory as its low 32 bits. */
function address(step: Step, index: number, space: string | undefined): Value {
  const { builder } = step;
  const [, base, offset] = /^\[([^+-]+)\+?(.*)\]$/.exec(step.text(index)) ?? [];
  expect(base);
  const start = space?.startsWith("shared")
    ? inSharedMemory(step, step.read(base, u32))
    : reinterpret(builder, step.read(base, u64), pointer);
  return offset ? builder.offset(start, step.read(offset, typeNamed("s64")!)) : start;
}

/** The sum is of integers: an offset from one variable would be taken never to reach another. */
function inSharedMemory({ builder }: Step, lowBits: Value): Value {
  const anchor = reinterpret(builder, addressOf(dynamicSharedSymbol), i64);
  const distance = builder.binary("sub", lowBits, builder.resize(anchor, i32));
  return reinterpret(builder, builder.binary("add", anchor, builder.resize(distance, i64, "sext")), pointer);
}

/** `ld`, `ldu` and `st`. */
function access(step: Step): void {
  const { builder } = step;
  const isStore = step.name === "st";
  const type = step.type();
  const order = step.take("relaxed", "acquire", "release");
  // `.cv` and `.cg` go past a multiprocessor's own cache, so programs poll with them.
  const manner = { flags: step.take("volatile", "cv", "cg") ? ["volatile"] : [], ordering: order && orderings[order] };
  const registers = step.members(isStore ? 1 : 0);
  expect(registers.length === Number(step.take("v2", "v4", "v8")?.[1] ?? 1));
  step.skip(cacheHint);
  step.skip(scope);
  const start = address(step, isStore ? 0 : 1, takeSpace(step));
  for (const [index, register] of registers.entries()) {
    const place = builder.offset(start, index * type.ir.size);
    if (isStore) Object.assign(builder.store(step.read(register, type), place), manner);
    else step.write(register, Object.assign(builder.load(type.ir, place), manner), type.isSigned);
  }
}

function atomicName(name: string, { isFloat, isSigned, ir }: PtxType): string {
  expect(!isFloat || (name === "add" && ir.kind === "float"));
  if (name === "min" || name === "max") return isSigned ? name : `u${name}`;
  if (name === "inc" || name === "dec") return `u${name}_wrap`;
  return name === "exch" ? "xchg" : isFloat ? "fadd" : name;
}

/** `atom`, and `red`, which has no destination. */
function atomic(step: Step): void {
  const { builder } = step;
  const first = step.name === "atom" ? 1 : 0;
  const type = step.type();
  const name = step.require("and", "or", "xor", "cas", "exch", "add", "inc", "dec", "min", "max");
  const ordering = orderings[step.take("relaxed", "acquire", "release", "acq_rel") ?? "relaxed"];
  step.skip(scope);
  step.skip(/^noftz$|^L2::/);
  const operands: [Value, Value] = [address(step, first, takeSpace(step)), step.read(first + 1, type)];
  const manner = { ordering, alignment: type.ir.size };
  let old: Value;
  if (name === "cas") {
    const pair = builder.emit("cmpxchg", structType([type.ir, i1]), [...operands, step.read(3, type)], manner);
    old = builder.emit("extractvalue", type.ir, [pair], { indices: [0] });
  } else {
    old = builder.emit("atomicrmw", type.ir, operands, { ...manner, operation: atomicName(name, type) });
  }
  if (first > 0) step.write(0, old);
}

function fence(step: Step): void {
  // A block runs on one thread.
  const flags = step.take("cta") ? ["singlethread"] : [];
  step.skip(scope);
  step.skip(/^(sc|acq_rel|acquire|release)$/);
  step.builder.emit("fence", voidType, [], { ordering: "seq_cst", flags });
}

/** `cp.async` copies at once, so there is never anything to wait for. */
function copy(step: Step): void {
  const { builder } = step;
  step.require("async");
  if (step.take("commit_group", "wait_group", "wait_all")) return;
  const hasPolicy = step.take("L2::cache_hint") !== undefined;
  step.skip(cacheHint);
  const [to, from] = [address(step, 0, takeSpace(step)), address(step, 1, takeSpace(step))];
  const bytes = step.read(2, u32);
  const isPartial = step.operands.length > 3 + Number(hasPolicy);
  expect(!isPartial || step.machine.register(step.text(3))?.type !== i1);
  const copied = isPartial ? step.read(3, u32) : bytes;
  if (isPartial) builder.call("llvm.memset.p0.i64", voidType, to, int(i8, 0), builder.resize(bytes, i64), int(i1, 0));
  builder.call("llvm.memcpy.p0.p0.i64", voidType, to, from, builder.resize(copied, i64), int(i1, 0));
}

function convertAddress(step: Step): void {
  const type = step.type();
  const [isToSpace, space] = [step.take("to"), takeSpace(step)];
  const widens = !isToSpace && space?.startsWith("shared");
  step.write(0, widens ? inSharedMemory(step, step.read(1, u32)) : step.read(1, type));
}

function prefetch(step: Step): void {
  takeSpace(step);
  step.skip(cacheHint);
}

export const memoryOperations: Translations = {
  ...{ ld: access, ldu: access, st: access, atom: atomic, red: atomic, cp: copy },
  ...{ membar: fence, fence, cvta: convertAddress, prefetch, prefetchu: prefetch },
};
