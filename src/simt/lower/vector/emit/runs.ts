// Loads or stores a *run* of neighbouring fields, such as a `float4`, with one wide access for each lane. Shuffles turn
// the lanes' runs into a vector for each field, or back.
//
// With every lane on, the runs go straight between memory and registers. Otherwise a loop over the lanes that are on
// copies them between memory and a variable.
import { present } from "../../../ir/invariant.js";
import { int, type Value } from "../../../ir/model.js";
import { i32, pointer, type Type, vectorType, voidType } from "../../../ir/types.js";
import type { AccessGroup } from "../analysis/addresses.js";
import { lanePointers } from "./addresses.js";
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
  private readonly isDirect: boolean;

  /** `isInBulk` asks for the least code. */
  constructor(
    private readonly warp: Warp,
    group: AccessGroup,
    private readonly element: Type,
    isInBulk: boolean,
  ) {
    this.fields = group.members.length;
    this.run = vectorType(element, this.fields);
    this.pointers = lanePointers(warp, group.sum, 0n);
    this.isDirect = warp.isFull && !isInBulk && this.isTiled;
  }

  /** One vector for each field. */
  load(): Value[] {
    const { warp, fields, run } = this;
    const { builder, lanes } = warp;
    const staged = this.isDirect ? undefined : this.stage("load", this.newVariable());
    if (staged && !this.isTiled) {
      const all = builder.load(vectorType(this.element, fields * lanes), staged, 1);
      const ofField = (field: number): number[] => range(lanes).map((lane) => lane * fields + field);
      return range(fields).map((field) => warp.shuffle(all, ofField(field)));
    }
    const registers = this.lanesByRegister().map((inRegister) => {
      const runs = inRegister.map((lane) => builder.load(run, this.addressOf(lane, staged), 1));
      const outputs = range(fields).map((index) => runs.map((vector) => ({ vector, index })));
      return present(transposeTiles(warp, outputs), "runs of whole segments are tiles");
    });
    return range(fields).map((field) => warp.concatenate(registers.map((ofFields) => ofFields[field]!)));
  }

  store(values: readonly Value[]): void {
    const { warp, fields } = this;
    const { builder, lanes } = warp;
    const staged = this.isDirect ? undefined : this.newVariable();
    if (staged && !this.isTiled) {
      const order = range(fields * lanes).map((at) => (at % fields) * lanes + Math.floor(at / fields));
      builder.store(warp.shuffle(warp.concatenate(values), order), staged, 1);
    } else {
      for (const inRegister of this.lanesByRegister()) {
        const registers = values.map((vector) => warp.shuffle(vector, inRegister));
        const outputs = inRegister.map((_, index) => registers.map((vector) => ({ vector, index })));
        const runs = present(transposeTiles(warp, outputs), "runs of whole segments are tiles");
        for (const [at, lane] of inRegister.entries()) builder.store(runs[at]!, this.addressOf(lane, staged), 1);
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

  private addressOf(lane: number, staged: Value | undefined): Value {
    const { builder } = this.warp;
    if (staged) return builder.offset(staged, lane * this.run.size);
    return builder.emit("extractelement", pointer, [this.pointers, int(i32, lane)]);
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
