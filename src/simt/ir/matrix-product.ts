// Describes one form of PTX's `mma.sync`, D = A * B + C, and says which lane of a warp holds which element.
//
// A lane's share of a matrix is its *fragment*: a few elements, packed into 32-bit words. In IR a product is three steps.
// Each lane puts the words of A, B and C into numbered slots, the warp multiplies, and each lane gets its words of D
// from the slots that follow. The form travels as the one constant operand of the middle step.

export const elementBits = {
  ...{ f16: 16, bf16: 16, tf32: 32, f32: 32, f64: 64, e4m3: 8, e5m2: 8 },
  ...{ s32: 32, s8: 8, u8: 8, s4: 4, u4: 4, b1: 1 },
} as const;
export type ElementType = keyof typeof elementBits;
export const elementTypes = Object.keys(elementBits) as ElementType[];

export type Matrix = "a" | "b" | "c" | "d";

/** A is `rows` by `depth`, B is `depth` by 8, and C and D are `rows` by 8. */
export interface MatrixProduct extends Readonly<Record<Matrix, ElementType>> {
  readonly rows: number;
  readonly depth: number;
  readonly aLayout: "row" | "col";
  readonly bLayout: "row" | "col";
  /** `satfinite` clamps an integer sum. `xor` and `and` take the place of multiplication for single bits. */
  readonly mode: "plain" | "satfinite" | "xor" | "and";
}

export const lanesInProduct = 32;
const columns = 8;

const choices: { readonly [Field in keyof MatrixProduct]: readonly MatrixProduct[Field][] } = {
  ...{ a: elementTypes, b: elementTypes, c: elementTypes, d: elementTypes },
  ...{ rows: [8, 16], depth: [4, 8, 16, 32, 64, 128, 256], aLayout: ["row", "col"], bLayout: ["row", "col"] },
  mode: ["plain", "satfinite", "xor", "and"],
};
const fields = Object.entries(choices) as [keyof MatrixProduct, readonly unknown[]][];

/** The form as one number, with a digit for each field. */
export function codeOf(product: MatrixProduct): number {
  return fields.reduceRight((code, [field, values]) => code * values.length + values.indexOf(product[field]), 0);
}

export function productWithCode(code: number): MatrixProduct {
  let rest = code;
  const entries = fields.map(([field, values]) => {
    const value = values[rest % values.length];
    rest = Math.floor(rest / values.length);
    return [field, value];
  });
  return Object.fromEntries(entries) as MatrixProduct;
}

/** Volta's shape is four separate products, each by a *quad pair*: lanes 4n to 4n + 3, and the four that are 16 above. */
export function isForQuadPairs({ a, depth }: MatrixProduct): boolean {
  return a === "f16" && depth === 4;
}

export function elementsInFragment(product: MatrixProduct, matrix: Matrix): number {
  const { rows, depth } = product;
  const elements = matrix === "a" ? rows * depth : matrix === "b" ? depth * columns : rows * columns;
  return elements / (isForQuadPairs(product) ? 8 : lanesInProduct);
}

export function wordsInFragment(product: MatrixProduct, matrix: Matrix): number {
  return (elementsInFragment(product, matrix) * elementBits[product[matrix]]) / 32;
}

export function firstSlotOf(product: MatrixProduct, matrix: Matrix): number {
  const order: readonly Matrix[] = ["a", "b", "c", "d"];
  return order.slice(0, order.indexOf(matrix)).reduce((slots, each) => slots + wordsInFragment(product, each), 0);
}

/** An element of a matrix. `part` tells the four products of quad pairs apart, and is otherwise 0. */
export interface Position {
  readonly part: number;
  readonly row: number;
  readonly column: number;
}

/** Which element of the matrix a lane holds at `index` in its fragment, as the PTX manual lays them out. */
export function positionOf(product: MatrixProduct, matrix: Matrix, lane: number, index: number): Position {
  if (isForQuadPairs(product)) return positionInQuadPair(product, matrix, lane, index);
  // Four neighbouring lanes share a row of A, C and D, and a column of B.
  const [group, member] = [lane >> 2, lane & 3];
  if (matrix === "c" || matrix === "d")
    return { part: 0, row: group + 8 * (index >> 1), column: 2 * member + (index & 1) };
  const inRegister = Math.max(32 / elementBits[product[matrix]], 1);
  const register = Math.floor(index / inRegister);
  // With 16 rows, A's registers alternate between the upper eight rows and the lower eight.
  const halves = matrix === "a" ? product.rows / 8 : 1;
  const k = (4 * Math.floor(register / halves) + member) * inRegister + (index % inRegister);
  return matrix === "a"
    ? { part: 0, row: group + 8 * (register % halves), column: k }
    : { part: 0, row: k, column: group };
}

function positionInQuadPair(product: MatrixProduct, matrix: Matrix, lane: number, index: number): Position {
  const [part, member, upper] = [(lane >> 2) & 3, lane & 3, lane < 16 ? 0 : 4];
  const at = (row: number, column: number): Position => ({ part, row, column });
  if (matrix === "a") return product.aLayout === "row" ? at(member + upper, index) : at(index + upper, member);
  if (matrix === "b") return product.bLayout === "row" ? at(member, index + upper) : at(index, member + upper);
  if (product[matrix] === "f16") return at(member + upper, index);
  return at((lane & 1) + (index & 2) + upper, (index & 4) + (lane & 2) + (index & 1));
}
