// Loads or stores a *run* of neighbouring fields, such as a `float4`, with one wide access for each lane. Shuffles turn
// the lanes' runs into a vector for each field, or back.
//
// Runs of whole segments go straight between memory and registers, unless they are stored under a mask. Otherwise a loop
// over the lanes that are on copies them between memory and a variable.
import { present } from "../../../ir/invariant.js";
import type { Value } from "../../../ir/model.js";
import { type Type, vectorType, voidType } from "../../../ir/types.js";
import type { AccessGroup } from "../analysis/addresses.js";
import { lanePointers } from "./addresses.js";
import { type LaneAddress, scalarAddresses } from "./gathers.js";
import { segmentBytes, transposeTiles } from "./tiles.js";
import { range, type Warp } from "./warp.js";

export function isRunOfFields({ members }: AccessGroup, element: Type): boolean {
  const isWorthIt = [4, 8, 16].includes(members.length) || members.length * element.size === segmentBytes;
  return isWorthIt && members.every(({ offset }, field) => Number(offset) === field * element.size);
}

export class RunAccess {
  private readonly fields: number;
  private readonly run: Type;
  private readonly pointers: Value;

  /** `isInBulk` asks for the least code. */
  constructor(
    private readonly warp: Warp,
    group: AccessGroup,
    private readonly element: Type,
    private readonly isInBulk: boolean,
  ) {
    this.fields = group.members.length;
    this.run = vectorType(element, this.fields);
    this.pointers = lanePointers(warp, group.sum, 0n);
  }

  /** One vector for each field. */
  load(): Value[] {
    const { warp, fields, run } = this;
    const { builder, lanes } = warp;
    const staged = this.isTiled && !this.isInBulk ? undefined : this.stage("load", this.newVariable());
    const addressOf = this.addresses(staged);
    if (staged && !this.isTiled) {
      const all = builder.load(vectorType(this.element, fields * lanes), staged, 1);
      const ofField = (field: number): number[] => range(lanes).map((lane) => lane * fields + field);
      return range(fields).map((field) => warp.shuffle(all, ofField(field)));
    }
    const registers = this.lanesByRegister().map((inRegister) => {
      const runs = inRegister.map((lane) => builder.load(run, addressOf(lane), 1));
      const outputs = range(fields).map((index) => runs.map((vector) => ({ vector, index })));
      return present(transposeTiles(warp, outputs), "runs of whole segments are tiles");
    });
    return range(fields).map((field) => warp.concatenate(registers.map((ofFields) => ofFields[field]!)));
  }

  store(values: readonly Value[]): void {
    const { warp, fields } = this;
    const { builder, lanes } = warp;
    const staged = this.isTiled && !this.isInBulk && warp.isFull ? undefined : this.newVariable();
    const addressOf = this.addresses(staged);
    if (staged && !this.isTiled) {
      const order = range(fields * lanes).map((at) => (at % fields) * lanes + Math.floor(at / fields));
      builder.store(warp.shuffle(warp.concatenate(values), order), staged, 1);
    } else {
      for (const inRegister of this.lanesByRegister()) {
        const registers = values.map((vector) => warp.shuffle(vector, inRegister));
        const outputs = inRegister.map((_, index) => registers.map((vector) => ({ vector, index })));
        const runs = present(transposeTiles(warp, outputs), "runs of whole segments are tiles");
        for (const [at, lane] of inRegister.entries()) builder.store(runs[at]!, addressOf(lane), 1);
      }
    }
    if (staged) this.stage("store", staged);
  }

  private get isTiled(): boolean {
    return this.run.size % segmentBytes === 0 && (this.warp.lanes * this.element.size) % segmentBytes === 0;
  }

  private lanesByRegister(): number[][] {
    const { lanes, variant } = this.warp;
    const length = Math.min(variant.processor.registerBytes / this.element.size, lanes);
    return range(lanes / length).map((at) => range(length, at * length));
  }

  private addresses(staged: Value | undefined): LaneAddress {
    const { warp } = this;
    return staged ? (lane) => warp.builder.offset(staged, lane * this.run.size) : scalarAddresses(warp, this.pointers);
  }

  private newVariable(): Value {
    return this.warp.variable(vectorType(this.element, this.fields * this.warp.lanes));
  }

  /** Copies the run of each lane that is on between memory and the variable, which it returns. */
  private stage(op: "load" | "store", variable: Value): Value {
    const { warp, run } = this;
    const { builder } = warp;
    warp.forEachLane([this.pointers], voidType, ([address], lane) => {
      const own = builder.offset(variable, lane, run.size);
      const [from, to] = op === "load" ? [address!, own] : [own, address!];
      return builder.store(builder.load(run, from, 1), to, 1);
    });
    return variable;
  }
}
