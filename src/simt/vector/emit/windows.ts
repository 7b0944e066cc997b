// Accesses whose lanes lie at known distances from a few bases. The elements are covered by windows of consecutive
// memory, each of which is one plain or masked vector access, and shuffles move them between windows and lanes.
import { roundUp } from "../../../base/numbers.js";
import { int, type Value } from "../../ir/model.js";
import { i32, intType, mangled, type Type, vectorType, voidType } from "../../ir/types.js";
import { constantVector, lengthOf, range, type Warp } from "./warp.js";

interface Use {
  readonly lane: number;
  readonly field: number;
}

export interface Window {
  readonly part: number;
  /** In bytes, from the part's base. */
  readonly start: bigint;
  /** For each element, who reads or writes it. */
  readonly uses: Use[][];
}

/** What the hardware reads at once. A wider gap than this starts a new window. */
const lineBytes = 64;

/** `offsets` and `fields` are in bytes. Undefined where the elements lie so far apart that a gather is better. */
export function planWindows(
  parts: number,
  offsets: readonly bigint[],
  fields: readonly bigint[],
  size: number,
): Window[] | undefined {
  const windows: Window[] = [];
  const lanesInPart = offsets.length / parts;
  for (const part of range(parts)) {
    const places = range(lanesInPart, part * lanesInPart)
      .flatMap((lane) => fields.map((offset, field) => ({ lane, field, at: offsets[lane]! + offset })))
      .sort((a, b) => Number(a.at - b.at));
    let window: Window | undefined;
    for (const { at, ...use } of places) {
      let element = window ? Number(at - window.start) / size : 0;
      if (!Number.isInteger(element)) return undefined;
      if (!window || (element - window.uses.length + 1) * size >= lineBytes) {
        window = { part, start: at, uses: [] };
        windows.push(window);
        element = 0;
      }
      while (window.uses.length <= element) window.uses.push([]);
      window.uses[element]!.push(use);
    }
  }
  const lines = windows.reduce((sum, { uses }) => sum + Math.ceil((uses.length * size) / lineBytes), 0);
  return lines <= Math.max((offsets.length * fields.length) / 3, parts) && windows.length <= 8 ? windows : undefined;
}

export class WindowAccess {
  /** `isPadded` says that reading a little beside a valid address is safe. */
  constructor(
    private readonly warp: Warp,
    private readonly windows: readonly Window[],
    private readonly element: Type,
    private readonly isPadded: boolean,
  ) {}

  get hasConflicts(): boolean {
    return this.windows.some(({ uses }) => uses.some((users) => users.length > 1));
  }

  /** One vector for each field. */
  load(bases: readonly Value[], fieldCount: number): Value[] {
    const { warp } = this;
    const hasMaskedLoads =
      warp.variant.processor.family === "avx512" ||
      (warp.variant.processor.family === "avx2" && this.element.size >= 4);
    const loaded = this.withFastPath(!hasMaskedLoads && !this.mayOverread, () =>
      this.windows.map((window) => this.loadWindow(window, bases)),
    );
    return range(fieldCount).map((field) => {
      let result: Value | undefined;
      for (const [index, { uses }] of this.windows.entries()) {
        const sources: (number | undefined)[] = Array(warp.lanes).fill(undefined);
        for (const [element, users] of uses.entries())
          for (const use of users) if (use.field === field) sources[use.lane] = element;
        if (sources.every((source) => source === undefined)) continue;
        const placed = warp.shuffle(loaded[index]!, sources);
        const blend = sources.map((source, lane) => (source === undefined ? lane : warp.lanes + lane));
        result = result ? warp.shuffle(result, blend, placed) : placed;
      }
      return result!;
    });
  }

  store(bases: readonly Value[], fields: readonly Value[]): void {
    const { warp } = this;
    const padded = range(2 ** Math.ceil(Math.log2(fields.length))).map((field) => fields[field] ?? fields[0]!);
    const all = warp.concatenate(padded);
    this.withFastPath(warp.variant.processor.family !== "avx512", () => {
      for (const window of this.windows) {
        const isPlain = warp.isFull && window.uses.every((users) => users.length > 0);
        const uses = isPlain ? window.uses : this.padded(window);
        const sources = uses.map((users) => users.at(-1)).map((use) => use && use.field * warp.lanes + use.lane);
        const [value, address] = [warp.shuffle(all, sources), this.addressOf(window, bases)];
        if (isPlain) warp.builder.store(value, address, 1);
        else
          warp.builder.call(
            `llvm.masked.store.${mangled(value.type)}.p0`,
            voidType,
            value,
            address,
            int(i32, 1),
            this.maskOf(uses),
          );
      }
      return [];
    });
  }

  /** Where masked accesses are slow, tests whether every lane is on. */
  private withFastPath(isWorthIt: boolean, access: () => Value[]): Value[] {
    const { warp } = this;
    if (warp.isFull || !isWorthIt) return access();
    const { mask } = warp;
    const under = (given: Value) => (): Value[] => {
      warp.mask = given;
      return access();
    };
    return warp.builder.choose(warp.builder.compare("eq", warp.bitsOf(), -1), under(warp.allOn), under(mask), 0);
  }

  /** Some lane is on, so every element is near a valid one. */
  private get mayOverread(): boolean {
    const [first, last] = [this.windows[0]!, this.windows.at(-1)!];
    const span = Number(last.start - first.start) + this.padded(last).length * this.element.size;
    return this.isPadded && last.part === 0 && span <= 256;
  }

  private addressOf({ part, start }: Window, bases: readonly Value[]): Value {
    return this.warp.builder.offset(bases[part]!, start);
  }

  /** Lengths that fill whole registers. */
  private padded({ uses }: Window): Use[][] {
    const length = uses.length <= 16 ? 2 ** Math.ceil(Math.log2(uses.length)) : roundUp(uses.length, 16);
    return range(length).map((element) => uses[element] ?? []);
  }

  private loadWindow(window: Window, bases: readonly Value[]): Value {
    const { warp, element } = this;
    const { builder } = warp;
    const uses = this.padded(window);
    const type = vectorType(element, uses.length);
    let address = this.addressOf(window, bases);
    if (uses.length === 1) {
      if (!warp.isFull && !this.mayOverread)
        address = builder.select(this.isAnyOn(uses[0]!), address, warp.place.harmless);
      return warp.splat(builder.load(element, address, 1), 2);
    }
    if (this.mayOverread || (warp.isFull && uses.length === window.uses.length)) return builder.load(type, address, 1);
    const mask = this.maskOf(uses);
    return builder.call(`llvm.masked.load.${mangled(type)}.p0`, type, address, int(i32, 1), mask, {
      kind: "undefined",
      type,
    });
  }

  private isAnyOn(users: readonly Use[]): Value {
    return this.warp.builder.compare("ne", this.warp.builder.binary("and", this.warp.bitsOf(), laneSet(users)), 0);
  }

  /** An element is on when a lane that uses it is. */
  private maskOf(uses: readonly Use[][]): Value {
    const { warp } = this;
    const { builder } = warp;
    if (warp.isFull)
      return constantVector(
        intType(1),
        uses.map((users) => Number(users.length > 0)),
      );
    const first = uses[0]![0]!.lane;
    if (uses.every((users, element) => users.length === 1 && users[0]!.lane === first + element)) {
      return warp.shuffle(warp.mask, range(uses.length, first));
    }
    const bits = builder.resize(warp.bitsOf(), intType(Math.max(lengthOf(warp.mask), 32)));
    const wanted = constantVector(bits.type, uses.map(laneSet));
    return builder.compare("ne", builder.binary("and", warp.splat(bits, uses.length), wanted), 0);
  }
}

function laneSet(users: readonly Use[]): bigint {
  return users.reduce((set, { lane }) => set | (1n << BigInt(lane)), 0n);
}
