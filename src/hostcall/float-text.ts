// The digits of C's %f, %e, %g and %a. Unlike JavaScript's, they round an exact tie to even, and have any precision.

/** No double has a nonzero decimal further behind the point than this. */
const mostDecimals = 1074;
export const exactPowersOfTen = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const bits = new DataView(new ArrayBuffer(8));

interface Scientific {
  readonly digits: string;
  readonly exponent: number;
}

/** `value` is finite and not negative. `precision` is -1 if the format gives none. */
export function floatText(conversion: string, value: number, precision: number, alternate: boolean): string {
  if (conversion === "a") return hexadecimal(value, precision, alternate);
  const wanted = precision < 0 ? 6 : precision;
  if (conversion === "f") return withPoint(scaledDigits(value, wanted), wanted, alternate);
  if (conversion === "e") {
    const { digits, exponent } = scientific(value, wanted);
    return withPoint(digits, wanted, alternate) + exponentText(exponent);
  }
  const significant = Math.max(wanted, 1);
  const { digits, exponent } = scientific(value, significant - 1);
  const isPlain = exponent >= -4 && exponent < significant;
  const text = withPoint(digits, significant - 1 - (isPlain ? exponent : 0), alternate);
  return (alternate ? text : withoutTrailingZeros(text)) + (isPlain ? "" : exponentText(exponent));
}

function withPoint(digits: string, decimals: number, alternate: boolean): string {
  if (decimals === 0) return alternate ? `${digits}.` : digits;
  const padded = digits.padStart(decimals + 1, "0");
  return `${padded.slice(0, -decimals)}.${padded.slice(-decimals)}`;
}

function withoutTrailingZeros(text: string): string {
  if (!text.includes(".")) return text;
  let end = text.length;
  while (text[end - 1] === "0") end--;
  return text.slice(0, text[end - 1] === "." ? end - 1 : end);
}

function exponentText(exponent: number): string {
  return `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

/** The value is `mantissa * 2 ** exponent`. */
function decompose(value: number): { mantissa: bigint; exponent: number } {
  bits.setFloat64(0, value);
  const biased = bits.getUint16(0) >> 4;
  const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
  return { mantissa: biased === 0 ? fraction : fraction | (1n << 52n), exponent: Math.max(biased, 1) - 1075 };
}

function roundedQuotient(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const excess = 2n * (dividend % divisor) - divisor;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** `value * 10 ** power`, rounded to a whole number, or NaN where doubles cannot tell. */
export function quicklyScaled(value: number, power: number): number {
  const scaled = value * (power >= 0 && power < exactPowersOfTen.length ? exactPowersOfTen[power]! : Number.NaN);
  const nearest = Math.round(scaled);
  // The product's own rounding decides nothing unless it lands near a tie.
  return Math.abs(scaled - nearest) < 0.5 - scaled * 2 ** -52 ? nearest : Number.NaN;
}

function scaledDigits(value: number, power: number): string {
  const scaled = quicklyScaled(value, power);
  if (!Number.isNaN(scaled)) return String(scaled);
  if (power > mostDecimals) return scaledDigits(value, mostDecimals) + "0".repeat(power - mostDecimals);
  const { mantissa, exponent } = decompose(value);
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return String(roundedQuotient(mantissa * factor(exponent, power), factor(-exponent, -power)));
}

function scientific(value: number, decimals: number): Scientific {
  if (value === 0) return { digits: "0".repeat(decimals + 1), exponent: 0 };
  // No double is so near a power of ten that thirty digits would round up to it.
  const exponentOf = (text: string): number => Number(text.slice(text.indexOf("e") + 1));
  const logarithm = Math.log10(value);
  const isClear = Math.abs(logarithm - Math.round(logarithm)) > 1e-9;
  const exponent = isClear ? Math.floor(logarithm) : exponentOf(value.toExponential(30));
  const digits = scaledDigits(value, decimals - exponent);
  return digits.length > decimals + 1 ? { digits: digits.slice(0, -1), exponent: exponent + 1 } : { digits, exponent };
}

/** Without its "0x". */
function hexadecimal(value: number, precision: number, alternate: boolean): string {
  const { mantissa, exponent } = decompose(value);
  const kept = precision < 0 ? 13 : Math.min(precision, 13);
  const digits = roundedQuotient(mantissa, 16n ** BigInt(13 - kept)).toString(16);
  const exact = withPoint(digits, kept, alternate);
  const shortest = withoutTrailingZeros(exact);
  const text =
    precision >= 0
      ? exact + "0".repeat(precision - kept)
      : alternate && shortest.length === 1
        ? `${shortest}.`
        : shortest;
  const power = value === 0 ? 0 : exponent + 52;
  return `${text}p${power < 0 ? "" : "+"}${power}`;
}
