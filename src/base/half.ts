// Half-precision and bfloat16 values, to and from their bits.

export type HalfName = "f16" | "bf16";

const fractionBits = { f16: 10, bf16: 7 } as const;

function formatOf(name: HalfName): { fraction: number; minExponent: number; infinity: number } {
  const fraction = fractionBits[name];
  return { fraction, minExponent: 2 - 2 ** (14 - fraction), infinity: 0x8000 - 2 ** fraction };
}

/** Rounds to the nearest, ties to even. */
export function halfToBits(name: HalfName, value: number): number {
  const { fraction, minExponent, infinity } = formatOf(name);
  if (Number.isNaN(value)) return 0x7fff;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude === Number.POSITIVE_INFINITY) return sign | infinity;
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), minExponent);
  const scaled = magnitude * 2 ** (fraction - exponent);
  const rounded = scaled % 1 === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  // The significand's leading bit adds one to the exponent field, and so does a carry out of it.
  return sign | Math.min((exponent - minExponent) * 2 ** fraction + rounded, infinity);
}

export function halfFromBits(name: HalfName, bits: number): number {
  const { fraction, minExponent, infinity } = formatOf(name);
  const sign = bits & 0x8000 ? -1 : 1;
  const magnitude = bits & 0x7fff;
  if (magnitude >= infinity) return magnitude === infinity ? sign * Number.POSITIVE_INFINITY : Number.NaN;
  const steps = Math.max((magnitude >> fraction) - 1, 0);
  return sign * (magnitude - (steps << fraction)) * 2 ** (steps + minExponent - fraction);
}
