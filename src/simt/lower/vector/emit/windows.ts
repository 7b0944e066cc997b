// Coalesces a warp's accesses into a few vector loads or stores, when its lanes lie at known distances from a few
// bases.
//
// A *window* is a run of consecutive elements that fits one register. A *field* is one of several accesses that are
// done together, such as the x, y and z of a float3.
//
// 1. Sort every element that any lane needs by its address, and cover them with windows.
// 2. Access each window once: plainly if that is safe, and otherwise under a mask.
// 3. Shuffle the elements between the windows and each field's lanes (see transposes.ts).
//
// If that takes more than one window for every two elements, a gather or scatter is better, and there is no plan.
import { powerOfTwoAbove } from "../../../../base/numbers.js";
import { likelyTrue } from "../../../ir/builder.js";
import { int, type Value } from "../../../ir/model.js";
import { i1, i32, intType, mangled, type Type, vectorType, voidType } from "../../../ir/types.js";
import { rearrange, type Source } from "./transposes.js";
import { constantVector, range, type Warp } from "./warp.js";

interface Use {
  readonly lane: number;
  readonly field: number;
}

interface Window {
  readonly part: number;
  /** In bytes, from the part's base. */
  readonly start: bigint;
  /** For each element, who reads or writes it. Their number is a power of two. */
  readonly uses: Use[][];
}

export interface Layout {
  readonly parts: number;
  /** In bytes: of each lane from its part's base, and of each field from its lane. */
  readonly offsets: readonly bigint[];
  readonly fields: readonly bigint[];
}

/** How far beside shared memory and locals it is safe to read, and to write back what was read. */
export const paddingBytes = 256;

const cacheLineShift = 6n;

function planWindows({ parts, offsets, fields }: Layout, size: number, longest: number): Window[] | undefined {
  const windows: Window[] = [];
  const lanesInPart = offsets.length / parts;
  for (const part of range(parts)) {
    const places = range(lanesInPart, part * lanesInPart)
      .flatMap((lane) => fields.map((offset, field) => ({ lane, field, at: offsets[lane]! + offset })))
      .sort((a, b) => Number(a.at - b.at));
    let window: Window | undefined;
    for (const { at, ...use } of places) {
      let element = window ? Number(at - window.start) / size : longest;
      if (!Number.isInteger(element) && element < longest) return undefined;
      if (!window || element >= longest) {
        window = { part, start: at, uses: [] };
        windows.push(window);
        element = 0;
      }
      while (window.uses.length < powerOfTwoAbove(element + 1)) window.uses.push([]);
      window.uses[element]!.push(use);
    }
  }
  return windows.length <= Math.max((offsets.length * fields.length) / 2, parts) ? windows : undefined;
}

export class WindowAccess {
  private constructor(
    private readonly warp: Warp,
    private readonly windows: readonly Window[],
    private readonly element: Type,
    private readonly isPadded: boolean,
    /** For each plain load or store. */
    private readonly flags: readonly string[],
  ) {}

  /** Undefined where the elements lie so far apart that a gather is better. */
  static plan(
    warp: Warp,
    layout: Layout,
    element: Type,
    isPadded: boolean,
    flags: readonly string[],
  ): WindowAccess | undefined {
    const windows = planWindows(layout, element.size, warp.variant.processor.registerBytes / element.size);
    return windows && new WindowAccess(warp, windows, element, isPadded, flags);
  }

  get hasConflicts(): boolean {
    return this.windows.some(({ uses }) => uses.some((users) => users.length > 1));
  }

  /** One vector for each field. */
  load(bases: readonly Value[], fieldCount: number): Value[] {
    const { warp, windows } = this;
    const loaded = this.withFastPath(() => windows.map((window) => this.loadWindow(window, bases)));
    const sources = range(fieldCount).map((): Source[] => []);
    for (const [window, { uses }] of windows.entries()) {
      for (const [index, users] of uses.entries()) {
        for (const { field, lane } of users) sources[field]![lane] = { vector: loaded[window]!, index };
      }
    }
    const length = this.lanesInRegister;
    // Each register's worth of lanes draws on windows of its own.
    const registers = range(warp.lanes / length).map((at) =>
      rearrange(
        warp,
        sources.map((field) => field.slice(at * length, (at + 1) * length)),
      ),
    );
    return range(fieldCount).map((field) => warp.concatenate(registers.map((fields) => fields[field]!)));
  }

  store(bases: readonly Value[], fields: readonly Value[]): void {
    const { warp } = this;
    const length = this.lanesInRegister;
    const registers = fields.map((field) => warp.slices(field, length));
    const sourceOf = (use: Use | undefined): Source | undefined =>
      use && { vector: registers[use.field]![Math.floor(use.lane / length)]!, index: use.lane % length };
    const registerOf = ({ uses }: Window): number => Math.floor(uses[0]!.at(-1)!.lane / length);
    const values = new Map<Window, Value>();
    for (const register of new Set(this.windows.map(registerOf))) {
      const windows = this.windows.filter((window) => registerOf(window) === register);
      const outputs = windows.map(({ uses }) => uses.map((users) => sourceOf(users.at(-1))));
      for (const [index, value] of rearrange(warp, outputs).entries()) values.set(windows[index]!, value);
    }
    this.withFastPath(() => {
      for (const window of this.windows) this.storeWindow(window, bases, values.get(window)!);
      return [];
    });
  }

  prefetch(bases: readonly Value[]): void {
    const { builder } = this.warp;
    const lines = new Map(
      this.windows.map(({ part, start }) => [`${part} ${start >> cacheLineShift}`, { part, start }]),
    );
    const [forReading, nearest, data] = [int(i32, 0), int(i32, 3), int(i32, 1)];
    for (const { part, start } of lines.values()) {
      builder.call("llvm.prefetch.p0", voidType, builder.offset(bases[part]!, start), forReading, nearest, data);
    }
  }

  private get lanesInRegister(): number {
    return Math.min(this.warp.variant.processor.registerBytes / this.element.size, this.warp.lanes);
  }

  /**
   * Whether whole windows may be accessed, whatever the mask. At least one lane is on, and its element lies inside
   * the object. So if the windows span no more than the padding around the object, all of them lie in the block's memory.
   */
  private get mayOverreach(): boolean {
    const [first, last] = [this.windows[0]!, this.windows.at(-1)!];
    const span = Number(last.start - first.start) + last.uses.length * this.element.size;
    return this.isPadded && last.part === 0 && span <= paddingBytes;
  }

  /** Tests whether every lane is on. Even with AVX-512, masked accesses stream through memory at half the speed. */
  private withFastPath(access: () => Value[]): Value[] {
    const { warp } = this;
    if (warp.isFull || this.mayOverreach) return access();
    const under = (mask: Value) => (): Value[] => {
      warp.mask = mask;
      return access();
    };
    return warp.builder.choose(warp.masks.all(warp.mask), under(warp.allOn), under(warp.mask), likelyTrue);
  }

  private loadWindow({ part, start, uses }: Window, bases: readonly Value[]): Value {
    const { warp, element, flags } = this;
    const { builder } = warp;
    const type = vectorType(element, uses.length);
    const address = builder.offset(bases[part]!, start);
    const isSafe = this.mayOverreach || (warp.isFull && uses.at(-1)!.length > 0);
    if (uses.length === 1) {
      const from = isSafe ? address : builder.select(this.isAnyOn(uses[0]!), address, warp.place.harmless);
      return warp.splat(Object.assign(builder.load(element, from, 1), { flags }), 2);
    }
    if (isSafe) return Object.assign(builder.load(type, address, 1), { flags });
    const callee = `llvm.masked.load.${mangled(type)}.p0`;
    return builder.call(callee, type, address, int(i32, 1), this.maskOf(uses), { kind: "undefined", type });
  }

  private storeWindow({ part, start, uses }: Window, bases: readonly Value[], value: Value): void {
    const { builder, isFull } = this.warp;
    const address = builder.offset(bases[part]!, start);
    if (isFull && uses.every((users) => users.length > 0)) builder.store(value, address, 1).flags = this.flags;
    else if (this.mayOverreach) {
      // No other thread sees this memory, and a later load need not wait for a plain store as it must for a masked one.
      const old = builder.load(value.type, address, 1);
      // Volatile, because LLVM would otherwise fold this load, blend and store back into a masked store. Without
      // AVX-512, that takes dozens of operations on AMD's processors.
      if (this.warp.variant.processor.family === "avx2") old.flags = ["volatile"];
      builder.store(builder.select(this.maskOf(uses), value, old), address, 1);
    } else {
      const callee = `llvm.masked.store.${mangled(value.type)}.p0`;
      builder.call(callee, voidType, value, address, int(i32, 1), this.maskOf(uses));
    }
  }

  private isAnyOn(users: readonly Use[]): Value {
    const { builder } = this.warp;
    return builder.compare("ne", builder.binary("and", this.warp.bitsOf(), laneSet(users)), 0);
  }

  /** An element is on when a lane that uses it is. */
  private maskOf(uses: readonly Use[][]): Value {
    const { warp } = this;
    const { builder } = warp;
    if (warp.isFull)
      return constantVector(
        i1,
        uses.map((users) => Number(users.length > 0)),
      );
    const lanes = uses.flat().map(({ lane }) => lane);
    const first = Math.min(...lanes);
    if (uses.every((users, element) => users.length === 1 && users[0]!.lane === first + element)) {
      return warp.masks.slice(warp.mask, range(uses.length, first));
    }
    // Tests the mask's bits in elements as wide as the data's, where they fit, so that the test takes one register.
    const type = intType(Math.max(powerOfTwoAbove(Math.max(...lanes) - first + 1), this.element.size * 8));
    const bits = builder.resize(builder.binary("lshr", warp.bitsOf(), first), type);
    const wanted = constantVector(
      type,
      uses.map((users) => laneSet(users) >> BigInt(first)),
    );
    return builder.compare("ne", builder.binary("and", warp.splat(bits, uses.length), wanted), 0);
  }
}

function laneSet(users: readonly Use[]): bigint {
  return users.reduce((set, { lane }) => set | (1n << BigInt(lane)), 0n);
}
