// Finishes a kernel's marks once it has been optimised, when each pointer's origin and each waiting loop can be seen.

import { polledReadsOf } from "../analysis/polling.js";
import { rewrite } from "../ir/edit.js";
import { Flow } from "../ir/flow.js";
import { intrinsics } from "../ir/intrinsics.js";
import { type Instruction, type IrFunction, instructionsOf, int, type Value } from "../ir/model.js";
import { i32, i64 } from "../ir/types.js";
import { isShared, type Kernel, rootsOf } from "../lower/common/kernel.js";
import { lowerLaneByLane } from "../lower/lanes/index.js";
import { alignmentBits, accessFlags as flags, isAccessMark, isPlainlyLocal } from "./marks.js";
import { Provenance } from "./provenance.js";

/** Consumes the kernel, and returns the host's IR for its library. */
export function lowerChecked(kernel: Kernel, siteOfLocal: (local: Instruction) => number): string {
  return lowerLaneByLane(kernel, (fn, insertYields) => {
    withoutMarks(fn, (marksOf) => {
      for (const read of polledReadsOf(fn)) for (const mark of marksOf(read)) addFlag(mark, flags.polls);
      insertYields();
    });
    rewrite(fn, (each, builder) => {
      if (!isAccessMark(each)) return undefined;
      const [address, size] = each.operands as [Value, Value];
      const traits = traitsOf(each);
      if (!(traits & flags.carries) && isPlainlyLocal(address, size, 2 ** (traits & alignmentBits))) return address;
      // As in unchecked code, a warp's lanes take these in step.
      if (traits & flags.volatile && isShared(kernel, address)) builder.call(intrinsics.activeMask, i64);
      return undefined;
    });
    const provenance = new Provenance(new Flow(fn), siteOfLocal);
    for (const mark of instructionsOf(fn).filter(isAccessMark)) {
      const address = mark.operands[0]!;
      if (rootsOf(address).every((root) => root.kind === "address")) addFlag(mark, flags.named);
      mark.operands.push(...provenance.originOf(address));
      chooseService(mark);
    }
  });
}

const unusual = flags.atomic | flags.volatile | flags.isCopy | flags.carries;

/** A plain load or store of a power of two up to 16 bytes, which needs no more alignment, has a quicker service. */
function chooseService(mark: Instruction): void {
  const [address, size, tag, value, base, local] = mark.operands as [Value, Value, Value, Value, Value, Value];
  const traits = traitsOf(mark);
  const shift = size.kind === "int" ? [1n, 2n, 4n, 8n, 16n].indexOf(size.value) : -1;
  if (traits & unusual || (traits & alignmentBits) > shift || local.kind !== "int" || local.value !== 0n) return;
  mark.callee = intrinsics.checkPlainAccess;
  mark.operands = [int(i32, 2 * shift + (traits & flags.writes ? 1 : 0)), address, tag, value, base];
}

/** Lets `work` see each access with the address that the source gave it. */
function withoutMarks(fn: IrFunction, work: (marksOf: (access: Instruction) => Instruction[]) => void): void {
  const marked = instructionsOf(fn).filter((each) => each.op !== "phi" && each.operands.some(isAccessMark));
  const saved = new Map(marked.map((each) => [each, each.operands]));
  for (const each of marked) {
    each.operands = each.operands.map((value) => (isAccessMark(value) ? (value as Instruction).operands[0]! : value));
  }
  work((access) => (saved.get(access) ?? []).filter(isAccessMark) as Instruction[]);
  for (const [each, operands] of saved) each.operands = operands;
}

function tagOf(mark: Instruction): bigint {
  return (mark.operands[2] as { value: bigint }).value;
}

function traitsOf(mark: Instruction): number {
  return Number(tagOf(mark) & 0xffffffffn);
}

function addFlag(mark: Instruction, flag: number): void {
  mark.operands[2] = int(i64, tagOf(mark) | BigInt(flag));
}
