// LLVM IR as data: the part of the language that kernels use, in a form that is easy to rewrite.
import { type HipError, unsupported } from "../../base/errors.js";
import { bitsOf, pointer, type Type } from "./types.js";

export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly inlinedAt?: SourceLocation | undefined;
}

export type Constant =
  /** An integer, or a pointer with a known value. It is held signed. */
  | { readonly kind: "int"; readonly type: Type; readonly value: bigint }
  | { readonly kind: "float"; readonly type: Type; readonly text: string }
  | { readonly kind: "zero" | "undefined"; readonly type: Type }
  | { readonly kind: "aggregate"; readonly type: Type; readonly elements: readonly Constant[] }
  | { readonly kind: "bytes"; readonly type: Type; readonly data: Uint8Array }
  /** Of a variable or function, as a pointer or an integer. */
  | { readonly kind: "address"; readonly type: Type; readonly symbol: string; readonly offset: number };

export interface Parameter {
  readonly kind: "parameter";
  readonly type: Type;
  /** The parameter points to a value of this type, of which the function gets its own copy. */
  byValue?: { readonly type: Type; readonly alignment: number } | undefined;
  noAlias?: boolean;
  /** The address space that the source gave a pointer. */
  readonly addressSpace?: number;
}

export const binaryOps = [
  ...["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"],
  ...["fadd", "fsub", "fmul", "fdiv", "frem"],
] as const;

export const castOps = [
  ...["trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"],
  ...["ptrtoint", "inttoptr", "bitcast"],
] as const;

export type Opcode =
  | (typeof binaryOps)[number]
  | (typeof castOps)[number]
  | ("fneg" | "freeze" | "icmp" | "fcmp" | "select" | "phi")
  | ("extractvalue" | "insertvalue" | "extractelement" | "insertelement" | "shufflevector")
  | ("alloca" | "load" | "store" | "atomicrmw" | "cmpxchg" | "fence")
  /** `operands[0] + sext(operands[1]) * scale`: one step of a getelementptr. */
  | "offset"
  /** With no `callee`, `operands[0]` is the function. */
  | "call"
  | "asm"
  | ("br" | "switch" | "ret" | "unreachable");

/** Operands come in LLVM's order. A switch has its value and then its cases, with the default as its first block. */
export interface Instruction {
  readonly kind: "instruction";
  op: Opcode;
  type: Type;
  operands: Value[];
  /** A terminator's successors, or a phi's predecessors. */
  blocks: Block[];
  /** Such as nsw, inbounds, contract, volatile and sideeffect. */
  flags: readonly string[];
  location?: SourceLocation | undefined;
  /** Of a comparison, or the operation of an atomicrmw. */
  predicate?: string;
  callee?: string | undefined;
  scale?: number;
  alignment?: number | undefined;
  /** Set on every atomic operation. */
  ordering?: string | undefined;
  allocated?: Type;
  /** Of extractvalue and insertvalue. */
  indices?: readonly number[];
  assembly?: { readonly text: string; readonly constraints: string };
  /** On a loop's back edge: the body of the metadata that `#pragma unroll` left. */
  unroll?: string | undefined;
  /** Of a conditional branch: which successor is expected. */
  likely?: 0 | 1 | undefined;
}

export type Value = Constant | Parameter | Instruction;

export interface Block {
  /** Phis first, and one terminator last. */
  instructions: Instruction[];
}

export interface IrFunction {
  name: string;
  returnType: Type;
  parameters: Parameter[];
  /** Empty for a declaration. */
  blocks: Block[];
  isKernel: boolean;
  /** As LLVM spells them, such as `cold` and `"nvvm.maxntid"="128"`. */
  attributes: string[];
  /** The result is at least 0, and below this. */
  resultLimit?: number | undefined;
  location?: SourceLocation | undefined;
}

/** "arguments" is the space of the one variable that stands for a launch's argument bytes. */
export type Space = "global" | "constant" | "shared" | "arguments";

export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly alignment: number;
  space: Space;
  /** Undefined for a declaration. */
  initializer: Constant | undefined;
  /** Nobody writes it, not even the host. */
  isImmutable: boolean;
  /** Nothing outside the module can name it. */
  isPrivate: boolean;
}

export interface IrModule {
  readonly variables: Map<string, Variable>;
  readonly functions: Map<string, IrFunction>;
}

export function int(type: Type, value: number | bigint): Constant {
  return { kind: "int", type, value: BigInt.asIntN(bitsOf(type), BigInt(value)) };
}

export function zero(type: Type): Constant {
  return type.kind === "int" || type === pointer ? int(type, 0) : { kind: "zero", type };
}

/** `value` must be exact in `type`, which is float or double. */
export function real(type: Type, value: number): Constant {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(value);
  return { kind: "float", type, text: `0x${bytes.toString("hex").toUpperCase()}` };
}

export function addressOf(symbol: string, offset = 0): Constant {
  return { kind: "address", type: pointer, symbol, offset };
}

export function isConstant(value: Value): value is Constant {
  return value.kind !== "instruction" && value.kind !== "parameter";
}

/** What a test on a value narrows it to. The mark keeps a failed test from ruling out every instruction. */
export type Matched = Instruction & { readonly matched: unknown };

export function isOp(value: Value, ...ops: Opcode[]): value is Matched {
  return value.kind === "instruction" && ops.includes(value.op);
}

export function instruction(op: Opcode, type: Type, operands: Value[], rest?: Partial<Instruction>): Instruction {
  return { kind: "instruction", op, type, operands, blocks: [], flags: [], ...rest };
}

export function terminatorOf(block: Block): Instruction {
  return block.instructions.at(-1)!;
}

export function successorsOf(block: Block): Block[] {
  return terminatorOf(block).blocks;
}

export function phisOf(block: Block): Instruction[] {
  return block.instructions.slice(
    0,
    block.instructions.findIndex(({ op }) => op !== "phi"),
  );
}

export function instructionsOf(fn: IrFunction): Instruction[] {
  // This is on every pass's path, and flatMap takes ten times as long.
  const all: Instruction[] = [];
  for (const block of fn.blocks) for (const each of block.instructions) all.push(each);
  return all;
}

/** "file:line" in the user's own code, which is where our headers' functions were inlined. */
export function describeLocation(location: SourceLocation | undefined): string {
  let place = location;
  while (place?.inlinedAt && (place.line === 0 || /[\\/]include[\\/]/.test(place.file))) place = place.inlinedAt;
  return place ? `${place.file}:${place.line}` : "an unknown line";
}

/** The error for a construct that the CPU device cannot run. */
export function refusal(what: string, location?: SourceLocation): HipError {
  return unsupported(`${location ? `${describeLocation(location)}: ` : ""}the CPU device cannot run ${what}`);
}
