// C's printf formats, byte for byte as glibc has them. Text here has one character for each byte.
import { HipError } from "../base/errors.js";
import { floatText } from "./float-text.js";
import type { ByteWriter } from "./output.js";

/** The arguments of one printf, each of 64 bits. */
export interface FormatArguments {
  readonly low: number;
  readonly high: number;
  /** Moves to the next one, and returns false if there is none. */
  next(): boolean;
  /** The current one as a string, or undefined if it is none. */
  text(): string | undefined;
}

interface Conversion {
  readonly before: string;
  /** As it is written, to be printed if its argument is missing. */
  readonly source: string;
  /** In lower case. */
  readonly letter: string;
  readonly isUpperCase: boolean;
  readonly isFloat: boolean;
  readonly isLeft: boolean;
  readonly isZeroPadded: boolean;
  readonly isAlternate: boolean;
  readonly plusSign: string;
  readonly width: number | "*";
  /** -1 if there is none. */
  readonly precision: number | "*";
  readonly bits: number;
}

export interface Format {
  readonly conversions: readonly Conversion[];
  readonly after: string;
}

const pattern = /%([-+ #0']*)(\*|[1-9]\d*)?(?:\.(\*|\d*))?(hh|ll|[hlLqjzt])?([diouxXcspfFeEgGaAn%])/g;
const maxFieldBytes = 2 ** 20;
const doubleBits = new DataView(new ArrayBuffer(8));

/** What is no conversion is printed as it stands. */
export function parseFormat(text: string): Format {
  const conversions: Conversion[] = [];
  let literal = "";
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    const [source, flags = "", width = "0", precision = "-1", length, letter = ""] = match;
    literal += text.slice(position, match.index) + (letter === "%" ? "%" : "");
    position = match.index + source.length;
    if (letter === "%") continue;
    conversions.push({
      before: literal,
      source,
      letter: letter.toLowerCase(),
      isUpperCase: letter < "a",
      isFloat: /[fega]/i.test(letter),
      isLeft: flags.includes("-"),
      isZeroPadded: flags.includes("0"),
      isAlternate: flags.includes("#") || letter === "p",
      plusSign: flags.includes("+") ? "+" : flags.includes(" ") ? " " : "",
      width: width === "*" ? width : Number(width),
      precision: precision === "*" ? precision : Number(precision),
      bits: letter === "p" ? 64 : length === undefined ? 32 : length === "hh" ? 8 : length === "h" ? 16 : 64,
    });
    literal = "";
  }
  return { conversions, after: literal + text.slice(position) };
}

export function writeFormatted(out: ByteWriter, format: Format, args: FormatArguments): void {
  for (const conversion of format.conversions) {
    out.text(conversion.before);
    const width = conversion.width !== "*" ? conversion.width : args.next() ? args.low : 0;
    const precision = conversion.precision !== "*" ? conversion.precision : args.next() ? Math.max(args.low, -1) : -1;
    if (args.next()) writeConversion(out, conversion, conversion.isLeft ? -Math.abs(width) : width, precision, args);
    else out.text(conversion.source);
  }
  out.text(format.after);
}

/** A negative width puts the padding on the right. */
function writeConversion(
  out: ByteWriter,
  conversion: Conversion,
  width: number,
  precision: number,
  args: FormatArguments,
): void {
  const { letter } = conversion;
  if (Math.abs(width) > maxFieldBytes || (precision > maxFieldBytes && letter !== "s")) {
    const message = `printf: the width or precision of ${conversion.source} is more than ${maxFieldBytes}`;
    throw new HipError("hipErrorInvalidValue", "limit", message);
  }
  const isZero = (args.low | args.high) === 0;
  if (conversion.isFloat) {
    writeFloat(out, conversion, width, precision, args);
  } else if (letter === "s") {
    const absent = precision >= 0 && precision < 6 ? "" : isZero ? "(null)" : "(no string)";
    writeField(out, width, "", 0, args.text() ?? absent);
  } else if (letter === "c") {
    writeField(out, width, "", 0, String.fromCharCode(args.low & 0xff));
  } else if (letter === "p" && isZero) {
    writeField(out, width, "", 0, "(nil)");
  } else if (letter !== "n") {
    writeInteger(out, conversion, width, precision, args);
  }
}

function writeField(out: ByteWriter, width: number, prefix: string, zeros: number, body: string): void {
  const length = prefix.length + zeros + body.length;
  out.repeat(" ", width - length);
  if (prefix !== "") out.text(prefix);
  out.repeat("0", zeros);
  out.text(body);
  out.repeat(" ", -width - length);
}

function integerValue({ low, high }: FormatArguments, bits: number, isSigned: boolean): number | bigint {
  if (bits < 64) return isSigned ? (low << (32 - bits)) >> (32 - bits) : (low << (32 - bits)) >>> (32 - bits);
  const upper = isSigned ? high : high >>> 0;
  return Math.abs(upper) < 2 ** 20 ? upper * 2 ** 32 + (low >>> 0) : (BigInt(upper) << 32n) + BigInt(low >>> 0);
}

function writeInteger(
  out: ByteWriter,
  conversion: Conversion,
  width: number,
  precision: number,
  args: FormatArguments,
): void {
  const { letter, isAlternate } = conversion;
  const isSigned = letter === "d" || letter === "i";
  const radix = isSigned || letter === "u" ? 10 : letter === "o" ? 8 : 16;
  const value = integerValue(args, conversion.bits, isSigned);
  const magnitude = value < 0 ? -value : value;
  let digits = value === 0 && precision === 0 ? "" : radix === 10 ? String(magnitude) : magnitude.toString(radix);
  let prefix = value < 0 ? "-" : isSigned || letter === "p" ? conversion.plusSign : "";
  if (isAlternate && radix === 16 && value !== 0) prefix += "0x";
  if (isAlternate && radix === 8 && digits !== "0") digits = `0${digits}`;
  if (conversion.isUpperCase) [prefix, digits] = [prefix.toUpperCase(), digits.toUpperCase()];
  const leastDigits = precision < 0 && conversion.isZeroPadded ? width - prefix.length : precision;
  writeField(out, width, prefix, Math.max(leastDigits - digits.length, 0), digits);
}

function writeFloat(
  out: ByteWriter,
  conversion: Conversion,
  width: number,
  precision: number,
  args: FormatArguments,
): void {
  const { letter, isAlternate } = conversion;
  doubleBits.setInt32(0, args.high & 0x7fffffff);
  doubleBits.setInt32(4, args.low);
  const value = doubleBits.getFloat64(0);
  const hasDigits = Number.isFinite(value);
  let body = hasDigits ? floatText(letter, value, precision, isAlternate) : Number.isNaN(value) ? "nan" : "inf";
  let prefix = (args.high < 0 ? "-" : conversion.plusSign) + (hasDigits && letter === "a" ? "0x" : "");
  if (conversion.isUpperCase) [prefix, body] = [prefix.toUpperCase(), body.toUpperCase()];
  const zeros = hasDigits && conversion.isZeroPadded ? Math.max(width - prefix.length - body.length, 0) : 0;
  writeField(out, width, prefix, zeros, body);
}
