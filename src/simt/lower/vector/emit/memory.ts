// Generates a group of loads or stores in the cheapest form that is right, trying these in order:
//
// 1. One scalar access, where all lanes have the same address.
// 2. Windows (see windows.ts), where the address is affine.
// 3. Windows behind a run-time test, where one term of the address varies but is guessed to count up by one.
// 4. One wide access for each lane, where the group is a run of fields, as a `float4` is (see runs.ts).
// 5. A gather or a scatter. Where the processor has no instruction for it, that is scalar loads (see gathers.ts) or a
//    loop over the lanes.
//
// Where several lanes store to one address, the highest lane's value is the one that stays.
import { accessedAddress, accessedType, isSynchronising } from "../../../analysis/memory.js";
import { type Load, withOperands } from "../../../ir/instructions.js";
import { type Block, int, type Value, zero } from "../../../ir/model.js";
import { bitsOf, i32, i64, intType, mangled, pointer, type Type, voidType } from "../../../ir/types.js";
import { isShared, isSurelyGlobal, pointsInto } from "../../common/kernel.js";
import { type AccessGroup, gridStrideOf, isPackable, isScalarAccess, mayBeContiguous } from "../analysis/addresses.js";
import { type Affine, allOnes } from "../analysis/shape.js";
import { type AffineAddress, affineAddress, isInBlock, lanePointers, varyingTerms } from "./addresses.js";
import { demandsAlignment, emitAlignmentTest } from "./alignment.js";
import { gather, scalarAddresses } from "./gathers.js";
import { isRunOfFields, RunAccess } from "./runs.js";
import type { Warp } from "./warp.js";
import { WindowAccess } from "./windows.js";

const roundsAhead = 8;

export function emitAccessGroup(warp: Warp, group: AccessGroup): void {
  const { access } = group.members[0]!;
  const address = accessedAddress(access);
  // No other thread sees the block's own memory.
  const isWatched = isSynchronising(access) && !isShared(warp.kernel, address);
  if (isScalarAccess(access, warp.divergence)) {
    const scalar = isWatched ? access : { ...access, ordering: undefined, flags: [] };
    if (access.op === "load")
      warp.define(access, scalarLoads(warp, access, { ...access, ordering: scalar.ordering, flags: scalar.flags }));
    else
      warp.builder.append(
        withOperands(
          // LLVM may merge neighbouring stores into an instruction that faults unless this alignment is true.
          { ...scalar, alignment: scalar.ordering || demandsAlignment(warp, address) ? access.alignment : 1 },
          access.operands.map((operand) => warp.inLane(operand, () => warp.lastLane())),
        ),
      );
    return;
  }
  if (!isPackable(accessedType(access)) || (isWatched && access.ordering && access.ordering !== "monotonic")) {
    warp.noteSlow(access.op === "load" ? "gather" : "scatter", access);
    const operands = access.operands.map((operand) => warp.compactOf(operand));
    const result = warp.forEachLane(operands, access.type, (scalars) =>
      warp.builder.append(withOperands(access, scalars)),
    );
    if (result) warp.define(access, [result]);
    return;
  }
  if (isWatched) warp.compilerFence();
  new VectorAccess(warp, group, warp.divergence.flow.blockOf(access)!, isWatched ? ["volatile"] : []).emit();
  if (isWatched) warp.compilerFence();
}

function scalarLoads(warp: Warp, access: Load, scalar: Load): Value[] {
  const { builder, lanes } = warp;
  const address = access.operands[0];
  const { parts } = warp.shapeOf(access) as Affine;
  const isFixed = pointsInto(warp.kernel, address, ({ space, isImmutable }) => isImmutable || space === "constant");
  const flags = isFixed && !scalar.ordering && scalar.flags.length === 0 ? ["invariant"] : scalar.flags;
  const load = (from: Value): Value =>
    builder.append({ ...scalar, flags, operands: [from], alignment: scalar.ordering ? scalar.alignment : 1 });
  if (parts === 1) return [load(warp.inLane(address, () => warp.firstLane()))];
  return warp.basesOf(address, parts).map((base, part) => {
    if (warp.isFull) return load(base);
    const lanesOn = builder.binary("and", warp.bitsOf(), allOnes(lanes / parts) << BigInt((part * lanes) / parts));
    return builder.load(access.type, builder.select(builder.compare("ne", lanesOn, 0), base, warp.place.harmless), 1);
  });
}

/**
 * The width of a tile that a block of several rows loads from global memory on its way to a barrier, if this is such a load.
 * The next block along x, or the next round of a loop, mostly wants the tile beside it.
 */
function tileRowBytes(
  { kernel, variant: { block } }: Warp,
  { members, sum }: AccessGroup,
  element: Type,
): number | undefined {
  const isTiled = block && block[1] > 1 && kernel.staticSharedBytes > 0 && isSurelyGlobal(kernel, sum.root);
  return isTiled ? Math.max(block[0] * members.length * element.size, 64) : undefined;
}

class VectorAccess {
  private readonly isLoad: boolean;
  /** The type in which all the group's members travel. */
  private readonly element: Type;
  private readonly stored: Value[];
  /** Whether windows have been generated behind a guess. */
  private hasGuessed = false;

  constructor(
    private readonly warp: Warp,
    private readonly group: AccessGroup,
    private readonly block: Block,
    /** For each plain load or store. `volatile` keeps LLVM from splitting an element that another thread watches. */
    private readonly flags: readonly string[],
  ) {
    const accesses = group.members.map(({ access }) => access);
    const [type, ...others] = new Set(accesses.map(accessedType));
    this.isLoad = accesses[0]!.op === "load";
    this.element = others.length === 0 && type!.size >= 4 ? type! : intType(bitsOf(type!));
    this.stored = this.isLoad
      ? []
      : accesses.map(({ operands }) => this.convert(warp.vectorOf(operands[0]), this.element));
  }

  emit(): void {
    const loaded = this.attempt(this.candidates());
    for (const [field, vector] of loaded.entries()) {
      const { access } = this.group.members[field]!;
      this.warp.define(access, [this.convert(vector, access.type)]);
    }
  }

  private convert(vector: Value, element: Type): Value {
    const from = vector.type === this.warp.wide(pointer) ? "ptrtoint" : "bitcast";
    return this.warp.builder.cast(element === pointer ? "inttoptr" : from, vector, element);
  }

  private candidates(): AffineAddress[] {
    const { warp } = this;
    const { sum } = this.group;
    const unknown = varyingTerms(warp, sum);
    if (unknown.length === 0) return [affineAddress(warp, sum)];
    if (warp.divergence.bulk.has(this.block)) return [];
    if (unknown.length > 1 || !mayBeContiguous(unknown[0]!.value, warp.divergence)) return [];
    const width = warp.variant.block?.[0] ?? warp.lanes;
    const rows = width >= 8 && warp.lanes % width === 0 ? warp.lanes / width : 1;
    const step = Math.max(Math.floor((this.element.size * this.group.members.length) / Number(unknown[0]!.scale)), 1);
    return [step, ...(this.isLoad ? [0] : [])].map((each) => affineAddress(warp, sum, { rows, step: each }));
  }

  private attempt([address, ...others]: readonly AffineAddress[]): Value[] {
    if (!address) return this.scattered();
    const { warp, element } = this;
    const { members, sum } = this.group;
    const layout = { ...address, fields: members.map(({ offset }) => offset) };
    const access = WindowAccess.plan(warp, layout, element, isInBlock(warp, sum), this.flags);
    const isGuess = varyingTerms(warp, sum).length > 0;
    const isStrided = !access && !isGuess && warp.isFull && this.isStraightLine && !isRunOfFields(this.group, element);
    if (!isStrided && (!access || (!this.isLoad && !warp.isFull && access.hasConflicts))) return this.attempt(others);
    const { bases, guard } = address.emit();
    if (access && this.isLoad) this.prefetch(access, bases);
    const direct = (): Value[] => {
      if (!access) return this.strided(address, bases);
      emitAlignmentTest(warp, this.group, address, bases[0]!);
      if (this.isLoad) return access.load(bases, members.length);
      access.store(bases, this.stored);
      return [];
    };
    if (!guard) return direct();
    this.hasGuessed ||= isGuess;
    return warp.builder.choose(
      guard,
      direct,
      () => (isGuess ? this.attempt(others) : this.laneByLane()),
      isGuess ? undefined : 0,
    );
  }

  /** The processor foresees neither a grid's stride nor the next tile of many rows. */
  private prefetch(access: WindowAccess, bases: readonly Value[]): void {
    const { warp } = this;
    const rowBytes = tileRowBytes(warp, this.group, this.element);
    if (rowBytes) access.prefetch(bases.map((base) => warp.builder.offset(base, rowBytes)));
    const stride = gridStrideOf(this.group.sum, this.block, warp.divergence);
    if (!stride) return;
    const step = warp.builder.resize(warp.scalarOf(stride.value), i64, "sext");
    access.prefetch(bases.map((base) => warp.builder.offset(base, step, Number(stride.scale) * roundsAhead)));
  }

  private get hasInstruction(): boolean {
    return this.warp.variant.processor.family === "avx512" && this.element.size >= 4;
  }

  /** Whether it may be a scalar load for each lane, one after another. Stores stay a loop, which is quicker to build. */
  private get isStraightLine(): boolean {
    return this.isLoad && !this.hasInstruction && this.flags.length === 0 && !this.warp.divergence.bulk.has(this.block);
  }

  private noteScattered(): void {
    const kind = this.isLoad ? "gather" : "scatter";
    this.warp.noteSlow(this.hasGuessed ? `possible ${kind}` : kind, this.group.members[0]!.access);
  }

  /** Each lane lies at a known distance from its base, too far from the others for windows. */
  private strided({ parts, offsets }: AffineAddress, bases: readonly Value[]): Value[] {
    const { warp } = this;
    this.noteScattered();
    const baseOf = (lane: number): Value => bases[Math.floor((lane * parts) / warp.lanes)]!;
    return this.group.members.map(({ offset }) =>
      gather(warp, this.element, (lane) => warp.builder.offset(baseOf(lane), offsets[lane]! + offset)),
    );
  }

  private scattered(): Value[] {
    const { warp, element } = this;
    const { builder } = warp;
    this.noteScattered();
    if (isRunOfFields(this.group, element)) {
      const runs = new RunAccess(warp, this.group, element, warp.divergence.bulk.has(this.block));
      if (this.isLoad) return runs.load();
      runs.store(this.stored);
      return [];
    }
    const { hasInstruction } = this;
    if (this.isStraightLine) {
      const addressOf = scalarAddresses(warp, lanePointers(warp, this.group.sum, 0n));
      return this.group.members.map(({ offset }) =>
        gather(warp, element, (lane) => builder.offset(addressOf(lane), offset)),
      );
    }
    if (!hasInstruction && (!this.isLoad || this.flags.length > 0)) return this.laneByLane();
    const type = warp.wide(element);
    const suffix = `${mangled(type)}.${mangled(warp.wide(pointer))}`;
    return this.group.members.flatMap(({ offset }, field) => {
      let pointers = lanePointers(warp, this.group.sum, offset);
      if (!this.isLoad) {
        builder.call(`llvm.masked.scatter.${suffix}`, voidType, this.stored[field]!, pointers, int(i32, 1), warp.mask);
        return [];
      }
      // With no instruction for it, a masked gather would become a branch for each lane.
      if (!hasInstruction && !warp.isFull)
        pointers = builder.select(warp.mask, pointers, warp.splat(warp.place.harmless));
      return builder.call(
        `llvm.masked.gather.${suffix}`,
        type,
        pointers,
        int(i32, 1),
        hasInstruction ? warp.mask : warp.allOn,
        zero(type),
      );
    });
  }

  /** The least code. */
  private laneByLane(): Value[] {
    const { warp, element, flags } = this;
    return this.group.members.flatMap(({ offset }, field) => {
      const pointers = lanePointers(warp, this.group.sum, offset);
      if (this.isLoad)
        return warp.forEachLane([pointers], element, ([from]) =>
          Object.assign(warp.builder.load(element, from!, 1), { flags }),
        )!;
      return (
        warp.forEachLane([this.stored[field]!, pointers], voidType, ([value, to]) =>
          Object.assign(warp.builder.store(value!, to!, 1), { flags }),
        ) ?? []
      );
    });
  }
}
