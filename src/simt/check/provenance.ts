// Finds, for a pointer, the one that it was derived from: the shadow runtime holds it to that one's object.

import { rootsOf } from "../analysis/memory.js";
import type { Flow } from "../ir/flow.js";
import { type Instruction, isOp, withOperands } from "../ir/instructions.js";
import { invariant } from "../ir/invariant.js";
import { addressOf, int, type Value } from "../ir/model.js";
import { i64, pointer } from "../ir/types.js";
import { localSize } from "./marks.js";

/** The base, and for a local variable its size with the site of its declaration above that; otherwise 0. */
export type Origin = readonly [base: Value, local: Value];

export class Provenance {
  private readonly origins = new Map<Value, Origin>();

  constructor(
    private readonly flow: Flow,
    private readonly siteOfLocal: (local: Instruction) => number,
  ) {}

  /** Where control flow chooses between pointers, this adds instructions that choose between their origins. */
  originOf(address: Value): Origin {
    if (isOp(address, "offset", "freeze")) return this.originOf(address.operands[0]);
    const known = this.origins.get(address);
    if (known) return known;
    const roots = rootsOf(address);
    if (roots.length === 1) return this.ofRoot(roots[0]!);

    invariant(isOp(address, "phi", "select"), "a pointer with several roots is a choice between them");
    const choice = address;
    const twins = [pointer, i64].map((type) => {
      const twin = { ...withOperands(choice, [...choice.operands]), type };
      return twin.op === "phi" ? { ...twin, blocks: [...twin.blocks] } : twin;
    });
    const origin = twins as [Instruction, Instruction];
    this.origins.set(address, origin);
    const { instructions } = this.flow.blockOf(choice)!;
    instructions.splice(instructions.indexOf(choice), 0, ...twins);
    for (const [index, operand] of choice.operands.entries()) {
      const parts = choice.op === "select" && index === 0 ? [operand, operand] : this.originOf(operand);
      for (const [half, twin] of twins.entries()) twin.operands[index] = parts[half]!;
    }
    return origin;
  }

  private ofRoot(root: Value): Origin {
    if (root.kind === "address") return [addressOf(root.symbol), int(i64, 0)];
    const size = localSize(root);
    return [root, int(i64, size && (BigInt(this.siteOfLocal(root as Instruction)) << 32n) | BigInt(size))];
  }
}
