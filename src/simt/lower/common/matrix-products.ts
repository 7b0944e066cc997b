// Generates the functions that multiply a warp's matrices, one for each form of `mma.sync` that a kernel uses.
//
// Both paths call the same function, once for the whole warp, so they round alike, and a kernel with hundreds of
// products stays short. It works on the worker's `fragments`, in which each slot has a word for each of 32 lanes.
//
// 1. A and B are converted to numbers, in scratch memory. Constant shuffles make a vector of each row of B and of C.
// 2. Each row of D is its row of C, plus each element of its row of A times a row of B. In a sparse product, the
//    metadata chooses among four rows of B.
// 3. Constant shuffles put D back in the order of its fragments, which are packed into its slots.
//
// Products of all types but double are exact in a float, and so are the sums of the integer ones. Each addition is
// rounded to nearest. That is what a GPU does with doubles. With the other floats it truncates, in an order of its own.
import { Builder } from "../../ir/builder.js";
import { asBits, toPrecision } from "../../ir/floats.js";
import { type Alloca, calleeOf, type Instruction } from "../../ir/instructions.js";
import { present } from "../../ir/invariant.js";
import {
  type ElementType,
  elementBits,
  elementsInFragment,
  expandedColumn,
  firstSlotOf,
  isForQuadPairs,
  lanesInProduct as lanes,
  type Matrix,
  type MatrixProduct,
  metadataOf,
  metadataSlotOf,
  type Position,
  positionOf,
  productWithCode,
  storedDepth,
  wordsInFragment,
} from "../../ir/matrix-product.js";
import { type IrFunction, instructionsOf, int, integerIn, type Parameter, type Value, zero } from "../../ir/model.js";
import {
  arrayType,
  double,
  elementOf,
  float,
  half,
  i8,
  i16,
  i32,
  i64,
  pointer,
  type Type,
  vectorType,
  voidType,
} from "../../ir/types.js";
import { fromEightBits } from "../../ptx/eight-bit-floats.js";

export const slotBytes = 4 * lanes;
/** The most that any form needs. */
export const fragmentSlots = 40;

const prefix = "matrix.product.";
/** Every vector here has as many elements as a row of B, C and D. */
const width = 8;
const words = vectorType(i32, width);
/** The order of the columns in a row's vector. In this one, most shuffles move whole halves or stay within them. */
const columnOrder = [0, 2, 4, 6, 1, 3, 5, 7];
/** Enough independent sums to hide the latency of a multiply-add, and few enough for AVX2's registers. */
const rowsTogether = 8;

/** The address of the slot that a call of `putFragment` or `getFragment` names. */
export function slotOf(builder: Builder, fragments: Value, call: Instruction): Value {
  return builder.offset(fragments, slotBytes * Number(integerIn(call.operands[0])));
}

/** Does what a call of `multiplyFragments` asks for. */
export function callProduct(builder: Builder, fragments: Value, call: Instruction): void {
  builder.call(`${prefix}${integerIn(call.operands[0])}`, voidType, fragments);
}

export function productsCalledBy(functions: readonly IrFunction[]): IrFunction[] {
  const callees = new Set(functions.flatMap(instructionsOf).flatMap((each) => calleeOf(each) ?? []));
  return [...callees].filter((name) => name.startsWith(prefix)).map(productFunction);
}

function productFunction(name: string): IrFunction {
  const fragments: Parameter = { kind: "parameter", type: pointer, noAlias: true };
  const builder = new Builder({ instructions: [] });
  new ProductEmitter(builder, productWithCode(Number(name.slice(prefix.length))), fragments).emit();
  builder.return();
  const blocks = [builder.block];
  return { name, returnType: voidType, parameters: [fragments], blocks, isKernel: false, attributes: ["noinline"] };
}

function times<Item>(count: number, item: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => item(index));
}

function keyOf({ part, row, column }: Position): string {
  return `${part},${row},${column}`;
}

/** One element of one of several vectors. */
interface Source {
  readonly vector: Value;
  readonly lane: number;
}

/** Tells where each element of a matrix is held. */
class Holders<Holder> {
  private readonly holders = new Map<string, Holder>();

  set(position: Position, holder: Holder): void {
    this.holders.set(keyOf(position), holder);
  }

  at(position: Position): Holder {
    return present(this.holders.get(keyOf(position)), "each element of a matrix is held somewhere");
  }
}

class ProductEmitter {
  private readonly parts: number;
  /** The type in which products and sums are computed. */
  private readonly number: Type;
  private readonly scratch: Alloca;
  private scratchBytes = 0;
  /** A variable that holds the address of `scratch`. */
  private readonly scratchAddress: Value;

  constructor(
    private readonly builder: Builder,
    private readonly product: MatrixProduct,
    private readonly fragments: Value,
  ) {
    this.parts = isForQuadPairs(product) ? 4 : 1;
    this.number = product.a === "b1" ? i32 : product.a === "f64" ? double : float;
    this.scratch = builder.alloca(i8, 64);
    this.scratchAddress = builder.alloca(pointer);
    builder.store(this.scratch, this.scratchAddress);
  }

  emit(): void {
    const { builder, product, number } = this;
    const [a, b, c] = [this.spreadA(), this.spreadB(), this.read("c")];
    const d = new Holders<Source>();
    const isInteger = product.d === "s32";
    for (let set = 0; set < (this.parts * product.rows) / rowsTogether; set++) {
      const [part, top] = [set % this.parts, Math.floor(set / this.parts) * rowsTogether];
      // Volatile, or LLVM would replace each load by a shuffle of what was stored, and mix the sets until they spill.
      const scratch = builder.emit("load", pointer, [this.scratchAddress], { alignment: 8, flags: ["volatile"] });
      const addends = times(rowsTogether, (row) => rowOf(builder, c, part, top + row));
      let sums = addends.map((addend) => (isInteger ? zero(vectorType(number, width)) : addend));
      for (let k = 0; k < storedDepth(product); k += elementsTogether(product.a)) {
        sums = sums.map((sum, row) => {
          const position = { part, row: top + row, column: k };
          const scalar = builder.load(vectorType(number, 1), builder.offset(scratch, a.at(position)));
          const left = shuffled(builder, scalar, scalar, Array(width).fill(0));
          const right = builder.offset(scratch, this.offsetOfRowMet(b, position));
          return this.addProduct(left, builder.load(sum.type, right, 32), sum);
        });
      }
      for (const [row, sum] of sums.entries()) {
        const vector = isInteger ? this.addToInteger(addends[row]!, sum) : sum;
        for (const [lane, column] of columnOrder.entries()) d.set({ part, row: top + row, column }, { vector, lane });
      }
    }
    this.write(d);
    this.scratch.allocated = arrayType(i8, this.scratchBytes);
  }

  /** Stores a vector in the scratch memory, and returns its offset. */
  private keep(vector: Value): number {
    const offset = this.scratchBytes;
    this.builder.store(vector, this.builder.offset(this.scratch, offset), 32);
    this.scratchBytes += vector.type.size;
    return offset;
  }

  /** Gives the offset in the scratch memory of each element of A. */
  private spreadA(): Holders<number> {
    const { builder, product, number } = this;
    const offsets = new Holders<number>();
    if (product.a !== "f16") {
      for (const { vector, positions } of this.pieces("a")) {
        const start = this.keep(vector);
        for (const [lane, position] of positions.entries()) offsets.set(position, start + lane * number.size);
      }
      return offsets;
    }
    // Halves are converted in the order in which they lie, which saves taking each word apart.
    for (let word = 0; word < wordsInFragment(product, "a"); word++) {
      const halves = builder.load(vectorType(half, 2 * lanes), this.address("a", word, 0), 64);
      const start = this.keep(toPrecision(builder, halves, float));
      for (let index = 0; index < 2 * lanes; index++)
        offsets.set(positionOf(product, "a", index >> 1, 2 * word + (index & 1)), start + index * number.size);
    }
    return offsets;
  }

  /** Gives the offset in the scratch memory of each row of B. */
  private spreadB(): (part: number, row: number) => number {
    const [b, step, start] = [this.read("b"), elementsTogether(this.product.b), this.scratchBytes];
    const rows = this.product.depth / step;
    for (let part = 0; part < this.parts; part++)
      for (let row = 0; row < rows; row++) this.keep(rowOf(this.builder, b, part, row * step));
    return (part, row) => start + (part * rows + row / step) * width * this.number.size;
  }

  /** The offset of the row of B by which an element of A is multiplied. In a sparse product, the metadata chooses it. */
  private offsetOfRowMet(b: (part: number, row: number) => number, position: Position): Value | number {
    const { builder, product } = this;
    if (product.selector === undefined) return b(position.part, position.column);
    const { lane, bit } = metadataOf(product, position);
    const word = builder.load(i32, builder.offset(this.fragments, metadataSlotOf(product) * slotBytes + 4 * lane));
    const place = builder.resize(builder.binary("and", builder.binary("lshr", word, bit), 3), i64);
    const offsets = times(4, (each) => BigInt(b(0, expandedColumn(product, position.column, each))));
    const table = int(
      i64,
      BigInt.asIntN(
        64,
        offsets.reduceRight((rest, offset) => (rest << 16n) | offset),
      ),
    );
    return builder.binary("and", builder.binary("lshr", table, builder.binary("shl", place, 4)), 0xffff);
  }

  private addProduct(left: Value, right: Value, sum: Value): Value {
    const { builder } = this;
    const { mode, d } = this.product;
    if (mode !== "xor" && mode !== "and") return builder.intrinsic(d === "f64" ? "fma" : "fmuladd", left, right, sum);
    return builder.binary("add", sum, builder.intrinsic("ctpop", builder.binary(mode, left, right)));
  }

  private addToInteger(addend: Value, sum: Value): Value {
    const { builder } = this;
    const whole = builder.cast("fptosi", sum, i32);
    return this.product.mode === "satfinite"
      ? builder.intrinsic("sadd.sat", addend, whole)
      : builder.binary("add", addend, whole);
  }

  private address(matrix: Matrix, word: number, firstLane: number): Value {
    return this.builder.offset(this.fragments, (firstSlotOf(this.product, matrix) + word) * slotBytes + 4 * firstLane);
  }

  /** A matrix's fragments as vectors of numbers, with the position of each number. */
  private pieces(matrix: Matrix): { vector: Value; positions: Position[] }[] {
    const { builder, product } = this;
    return times(lanes / width, (piece) => {
      const loaded = times(wordsInFragment(product, matrix), (word) =>
        builder.load(words, this.address(matrix, word, piece * width), 32),
      );
      return unpacked(builder, loaded, product[matrix]).map((vector, index) => ({
        vector,
        positions: times(width, (lane) =>
          positionOf(product, matrix, piece * width + lane, index * elementsTogether(product[matrix])),
        ),
      }));
    }).flat();
  }

  private read(matrix: Matrix): Holders<Source> {
    const sources = new Holders<Source>();
    for (const { vector, positions } of this.pieces(matrix))
      for (const [lane, position] of positions.entries()) sources.set(position, { vector, lane });
    return sources;
  }

  private write(d: Holders<Source>): void {
    const { builder, product } = this;
    for (let first = 0; first < lanes; first += width) {
      const sourcesOf = (index: number): Source[] =>
        times(width, (lane) => d.at(positionOf(product, "d", first + lane, index)));
      const elements = times(elementsInFragment(product, "d"), (index) => gathered(builder, sourcesOf(index)));
      for (const [word, bits] of asWords(builder, elements, product.d).entries())
        builder.store(bits, this.address("d", word, first), 32);
    }
  }
}

/** Single bits are multiplied a word at a time. */
function elementsTogether(type: ElementType): number {
  return type === "b1" ? 32 : 1;
}

function rowOf(builder: Builder, matrix: Holders<Source>, part: number, row: number): Value {
  return gathered(
    builder,
    columnOrder.map((column) => matrix.at({ part, row, column })),
  );
}

function shuffled(builder: Builder, first: Value, second: Value, choices: readonly number[]): Value {
  const selector: Value = { kind: "aggregate", type: words, elements: choices.map((choice) => int(i32, choice)) };
  return builder.emit("shufflevector", vectorType(elementOf(first.type), width), [first, second, selector]);
}

/** Makes one vector of elements from several. They are merged in pairs, so that four take three shuffles. */
function gathered(builder: Builder, sources: readonly Source[]): Value {
  const [first, second, ...others] = [...new Set(sources.map(({ vector }) => vector))] as [Value, ...Value[]];
  const choices = sources.map(({ vector, lane }) => (vector === second ? width + lane : lane));
  const merged = shuffled(builder, first, second ?? first, choices);
  if (others.length === 0) return merged;
  const isMerged = ({ vector }: Source): boolean => vector === first || vector === second;
  const filler = sources.find((source) => !isMerged(source))!;
  const rest = gathered(
    builder,
    sources.map((source) => (isMerged(source) ? filler : source)),
  );
  return shuffled(
    builder,
    merged,
    rest,
    sources.map((source, lane) => (isMerged(source) ? lane : width + lane)),
  );
}

/** The elements in a fragment's words, as the numbers in which they are computed. */
function unpacked(builder: Builder, fragment: readonly Value[], type: ElementType): Value[] {
  if (type === "f64") {
    return times(fragment.length / 2, (index) => {
      const [low, high] = fragment.slice(2 * index).map((word) => builder.resize(word, i64)) as [Value, Value];
      return builder.cast("bitcast", builder.binary("or", low, builder.binary("shl", high, 32)), double);
    });
  }
  const bits = elementBits[type] * elementsTogether(type);
  return fragment.flatMap((word) => times(32 / bits, (index) => elementAt(builder, word, index * bits, type)));
}

function elementAt(builder: Builder, word: Value, start: number, type: ElementType): Value {
  const unused = 32 - elementBits[type];
  const atTop = (): Value => builder.binary("shl", word, unused - start);
  const atBottom = (): Value => builder.binary("lshr", word, start);
  switch (type) {
    case "s32":
    case "b1":
      return word;
    case "f32":
    case "f64":
      return builder.cast("bitcast", word, float);
    case "tf32":
    case "bf16":
      return builder.cast("bitcast", builder.binary("and", atTop(), type === "tf32" ? ~0x1fff : ~0xffff), float);
    case "f16":
      return toPrecision(builder, builder.cast("bitcast", builder.resize(atBottom(), i16), half), float);
    case "e4m3":
    case "e5m2":
      return fromEightBits(builder, builder.resize(atBottom(), i8), type);
    default:
      return builder.cast("sitofp", builder.binary(type[0] === "s" ? "ashr" : "lshr", atTop(), unused), float);
  }
}

/** The opposite of `unpacked`, for the types that D can have. */
function asWords(builder: Builder, sums: readonly Value[], type: ElementType): Value[] {
  const bits = sums.map((sum) => asBits(builder, type === "f16" ? toPrecision(builder, sum, half) : sum));
  if (elementOf(bits[0]!.type) === i32) return bits;
  if (type === "f64")
    return bits.flatMap((wide) => [wide, builder.binary("lshr", wide, 32)].map((part) => builder.resize(part, i32)));
  return times(bits.length / 2, (index) => {
    const [low, high] = bits.slice(2 * index).map((narrow) => builder.resize(narrow, i32)) as [Value, Value];
    return builder.binary("or", low, builder.binary("shl", high, 16));
  });
}
