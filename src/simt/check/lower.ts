// The passes that finish a checked kernel once it has been optimised.
//
// `insert-checked-yields` and `insert-checked-sites` do what their plain namesakes do, and look through the marks.
// `finish-marks` then drops the marks that have turned out to be needless, and gives each of the others the pointer that
// its address was derived from. For scalar code, `choose-services` sends the commonest accesses to quicker services.
import { rootsOf } from "../analysis/memory.js";
import { rewrite } from "../ir/edit.js";
import { Flow } from "../ir/flow.js";
import { type Call, type Instruction, mapOperands } from "../ir/instructions.js";
import { calls, intrinsics } from "../ir/intrinsics.js";
import { type IrFunction, instructionsOf, int, integerIn, type Value } from "../ir/model.js";
import { i32, i64 } from "../ir/types.js";
import { functionsOf, type Kernel } from "../lower/common/kernel.js";
import { insertYields } from "../lower/common/yields.js";
import { insertSites } from "../lower/lanes/sites.js";
import { alignmentBits, accessFlags as flags, isAccessMark, isPlainlyLocal } from "./marks.js";
import { Provenance } from "./provenance.js";

/** Inserts the yields that an unchecked build would have, and flags the marks of the reads that loops wait on. */
export function insertCheckedYields(kernel: Kernel): void {
  withoutMarks(functionsOf(kernel), (marksOf) => {
    for (const read of insertYields(kernel)) for (const mark of marksOf(read)) addFlag(mark, flags.polls);
  });
}

/** Inserts the sites that an unchecked build would have. A mark stands for its access, so that nothing parts the two. */
export function insertCheckedSites(kernel: Kernel): void {
  insertSites(kernel, (each) => {
    if (!isAccessMark(each)) return undefined;
    const has = (flag: number): boolean => (traitsOf(each) & flag) !== 0;
    return {
      address: each.operands[0]!,
      isVolatile: has(flags.volatile),
      isStore: has(flags.writes) && !has(flags.atomic),
    };
  });
}

/** `siteOfLocal` gives the site of a local variable's declaration. */
export function finishMarks(kernel: Kernel, siteOfLocal: (local: Instruction) => number): void {
  const ordersSome = (each: Instruction): boolean => calls(each, ["syncWarp", "checkFence", "arriveAtBarrier"]);
  const isPartlyOrdered = functionsOf(kernel).some((fn) => instructionsOf(fn).some(ordersSome));
  for (const fn of functionsOf(kernel)) {
    rewrite(fn, (each) => {
      if (!isAccessMark(each)) return undefined;
      const [address, size] = each.operands as [Value, Value];
      const traits = traitsOf(each);
      if (!(traits & flags.carries) && isPlainlyLocal(address, size, 2 ** (traits & alignmentBits))) return address;
      return undefined;
    });
    const provenance = new Provenance(new Flow(fn), siteOfLocal);
    for (const mark of instructionsOf(fn).filter(isAccessMark)) {
      const address = mark.operands[0]!;
      if (rootsOf(address).every((root) => root.kind === "address")) addFlag(mark, flags.named);
      if (isPartlyOrdered) addFlag(mark, flags.partlyOrdered);
      mark.operands.push(...provenance.originOf(address));
    }
  }
}

const unusual = flags.atomic | flags.volatile | flags.isGuess | flags.isCopy | flags.carries;

/**
 * A plain load or store of a power of two up to 16 bytes, which needs no more alignment, has a quicker service. Returns
 * that one's place in its table.
 */
export function plainServiceOf(mark: Call): number | undefined {
  const [, size, , , , local] = mark.operands as [Value, Value, Value, Value, Value, Value];
  const traits = traitsOf(mark);
  const shift = size.kind === "int" ? [1n, 2n, 4n, 8n, 16n].indexOf(size.value) : -1;
  const isPlain =
    !(traits & unusual) && (traits & alignmentBits) <= shift && local.kind === "int" && local.value === 0n;
  return isPlain ? 2 * shift + (traits & flags.writes ? 1 : 0) : undefined;
}

export function chooseServices(fn: IrFunction): void {
  for (const mark of instructionsOf(fn).filter(isAccessMark)) {
    const service = plainServiceOf(mark);
    if (service === undefined) continue;
    const [address, , tag, value, base] = mark.operands as [Value, Value, Value, Value, Value];
    mark.callee = intrinsics.checkPlainAccess;
    mark.operands = [int(i32, service), address, tag, value, base];
  }
}

/** Lets `work` see each access with the address that the source gave it. */
function withoutMarks(functions: IrFunction[], work: (marksOf: (access: Instruction) => Call[]) => void): void {
  const marked = functions
    .flatMap(instructionsOf)
    .filter((each) => each.op !== "phi" && each.operands.some(isAccessMark));
  const saved = new Map(marked.map((each): [Instruction, Value[]] => [each, [...each.operands]]));
  for (const each of marked) mapOperands(each, (value) => (isAccessMark(value) ? value.operands[0]! : value));
  work((access) => (saved.get(access) ?? []).filter(isAccessMark));
  for (const [each, operands] of saved) mapOperands(each, (_, index) => operands[index]!);
}

function tagOf(mark: Call): bigint {
  return integerIn(mark.operands[2]);
}

export function traitsOf(mark: Call): number {
  return Number(tagOf(mark) & 0xffffffffn);
}

function addFlag(mark: Call, flag: number): void {
  mark.operands[2] = int(i64, tagOf(mark) | BigInt(flag));
}
