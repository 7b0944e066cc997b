// What a plan of cuFFT or hipFFT transforms, and the four ways in which a program can say that.
import { denseStrides, type Fft, type Strided, spectrumCounts } from "../../../libraries/fft/index.js";
import { type NumberType, numberTypes } from "../../../libraries/numbers.js";
import type { Address } from "../../../libraries/plan.js";
import { type Fields, int, integer, optional, type Reference, type ValuesOf } from "../../bridge/c-types.js";
import { check } from "../../hip/define.js";
import { HostThread } from "../../hip/state/thread.js";
import { StatusError } from "../define.js";

const { f32, f64, cf32, cf64 } = numberTypes;

export interface Kind {
  /** Its number in both vendors' enums. */
  readonly code: number;
  readonly input: NumberType;
  readonly output: NumberType;
}

export const kinds = {
  C2C: { code: 0x29, input: cf32, output: cf32 },
  R2C: { code: 0x2a, input: f32, output: cf32 },
  C2R: { code: 0x2c, input: cf32, output: f32 },
  Z2Z: { code: 0x69, input: cf64, output: cf64 },
  D2Z: { code: 0x6a, input: f64, output: cf64 },
  Z2D: { code: 0x6c, input: cf64, output: f64 },
} satisfies Record<string, Kind>;

/** The sign of the exponent, where one side is real and so decides that. */
export function directionOf({ input, output }: Kind): number | undefined {
  return input === output ? undefined : input.isComplex ? 1 : -1;
}

export interface Problem {
  readonly kind: Kind;
  /** The size of the batch, and then the length of each dimension. */
  readonly counts: readonly number[];
  /** For each of `counts`. Undefined for the basic layout, which depends on whether the transform is in place. */
  readonly strides?: { readonly input: readonly number[]; readonly output: readonly number[] };
}

const mostDimensions = 3;
/** No device holds as many, and every index below it is exact. */
const mostPoints = 2 ** 48;

function checkSize(condition: boolean, fault: string): asserts condition {
  if (!condition) throw new StatusError("INVALID_SIZE", fault);
}

function kindNumbered(code: number): Kind {
  const kind = Object.values(kinds).find((each) => each.code === code);
  if (kind === undefined) throw new StatusError("INVALID_TYPE", `${code} is no type of transform`);
  return kind;
}

function basicProblem(kind: Kind, counts: readonly number[]): Problem {
  checkSize(Math.min(...counts) > 0, "Each length, and the size of the batch, must be positive");
  checkSize(counts.reduce((a, b) => a * b) <= mostPoints, "The transform has too many points");
  return { kind, counts };
}

/** How many elements one side has in each dimension. */
function countsOf({ kind, counts }: Problem, side: "input" | "output"): readonly number[] {
  return kind[side].isComplex && kind.input !== kind.output ? spectrumCounts(counts) : counts;
}

const lengths = optional(integer);

/** The parameters of the advanced layout, in the pieces between which some functions take others. */
export const manyParameters = {
  input: { rank: int, n: lengths, inembed: lengths, istride: integer, idist: integer },
  output: { onembed: lengths, ostride: integer, odist: integer },
};

type ManyValues = ValuesOf<typeof manyParameters.input & typeof manyParameters.output> & { readonly batch: number };

export function advancedProblem(kind: Kind, values: ManyValues): Problem {
  const { rank, n, inembed, onembed } = values;
  check(rank >= 1 && rank <= mostDimensions, `A transform has 1 to ${mostDimensions} dimensions, not ${rank}`);
  check(n, "The pointer to the lengths is null");
  const problem = basicProblem(kind, [values.batch, ...n.list(rank)]);
  if (inembed === undefined && onembed === undefined) return problem;
  check(inembed && onembed, "Either both sides have the dimensions in which they are stored, or neither has");
  const leastDistance = HostThread.current.followsHip ? 0 : 1;

  const stridesOf = (stored: Reference<number>, stride: number, distance: number): number[] => {
    check(stride > 0 && distance >= leastDistance, "Each stride and distance must be positive");
    const counts = stored.list(rank);
    checkSize(Math.min(...counts.slice(1)) > 0, "Each dimension in which an array is stored must be positive");
    return [distance, ...denseStrides(counts).map((each) => each * stride)];
  };
  const input = stridesOf(inembed, values.istride, values.idist);
  return { ...problem, strides: { input, output: stridesOf(onembed, values.ostride, values.odist) } };
}

export interface Form {
  readonly parameters: Fields;
  problemOf(values: never): Problem;
}

function form<Parameters extends Fields>(parameters: Parameters, of: (values: ValuesOf<Parameters>) => Problem): Form {
  return { parameters, problemOf: of };
}

/** By the ending of the functions that take each. */
export const forms = {
  "1d": form({ nx: int, type: int, batch: int }, ({ nx, type, batch }) =>
    basicProblem(kindNumbered(type), [batch, nx]),
  ),
  "2d": form({ nx: int, ny: int, type: int }, ({ nx, ny, type }) => basicProblem(kindNumbered(type), [1, nx, ny])),
  "3d": form({ nx: int, ny: int, nz: int, type: int }, ({ nx, ny, nz, type }) =>
    basicProblem(kindNumbered(type), [1, nx, ny, nz]),
  ),
  Many: form({ ...manyParameters.input, ...manyParameters.output, type: int, batch: integer }, (values) =>
    advancedProblem(kindNumbered(values.type), values),
  ),
};

/** The arrays of a problem at these addresses. */
export function arraysOf(problem: Problem, from: Address, to: Address): Pick<Fft, "counts" | "input" | "output"> {
  const { kind, counts } = problem;
  const arrayOf = (side: "input" | "output", address: Address): Strided => {
    // In place, each real row is padded to the size of its spectrum.
    const isPadded = from === to && !kind[side].isComplex;
    const stored = isPadded ? counts.with(-1, 2 * spectrumCounts(counts).at(-1)!) : countsOf(problem, side);
    return { address, type: kind[side], strides: problem.strides?.[side] ?? denseStrides(stored) };
  };
  return { counts, input: arrayOf("input", from), output: arrayOf("output", to) };
}
