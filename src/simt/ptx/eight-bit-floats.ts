// PTX's two formats of 8-bit float. E5M2 is the upper byte of a half. E4M3 has no infinity, and one NaN of each sign.
import { type Builder, constantLike } from "../ir/builder.js";
import { asBits, compareSize, isNotANumber, realLike, toPrecision } from "../ir/floats.js";
import type { Value } from "../ir/model.js";
import { float, half, i8, i16 } from "../ir/types.js";
import { roundedToEven } from "./formats.js";

export type EightBitFormat = "e4m3" | "e5m2";

const formats = {
  e4m3: { fractionBits: 3, bias: 7, largest: 448 },
  e5m2: { fractionBits: 2, bias: 15, largest: 57344 },
};

/** The float that a byte stands for, or the vector of them for a vector. */
export function fromEightBits(builder: Builder, byte: Value, format: EightBitFormat): Value {
  const asFloat = (bits: Value): Value => toPrecision(builder, builder.cast("bitcast", bits, half), float);
  const upper = builder.binary("shl", builder.resize(byte, i16), 8);
  if (format === "e5m2") return asFloat(upper);
  // Read as a half with the top bit of its exponent clear, the number is too small by the difference of the biases.
  const small = asFloat(builder.binary("and", builder.binary("ashr", upper, 1), 0xbfff));
  const isNan = builder.compare("eq", builder.binary("and", byte, 0x7f), 0x7f);
  return builder.select(isNan, realLike(small, NaN), builder.binary("fmul", small, realLike(small, 2 ** 8)));
}

/** The byte of the finite number that is nearest to a float, with ties to even. NaN stays NaN. */
export function toEightBits(builder: Builder, value: Value, format: EightBitFormat): Value {
  const { fractionBits, bias, largest } = formats[format];
  const size = builder.intrinsic("minnum", builder.intrinsic("fabs", value), realLike(value, largest));
  const dropped = 23 - fractionBits;
  const rebiased = builder.binary("sub", asBits(builder, size), (127 - bias) << 23);
  const normal = builder.binary("lshr", roundedToEven(builder, rebiased, dropped), dropped);
  // The last bit of this sum is worth as much as that of a subnormal number, so the addition rounds at the right place.
  const subnormal = asBits(builder, builder.binary("fadd", size, realLike(size, 2 ** (1 - bias + dropped))));
  const magnitude = builder.select(compareSize(builder, "olt", size, 2 ** (1 - bias)), subnormal, normal);
  const sign = builder.binary("and", builder.binary("lshr", asBits(builder, value), 24), 0x80);
  const byte = builder.resize(builder.binary("or", magnitude, sign), i8);
  return builder.select(isNotANumber(builder, value), constantLike(byte, 0x7f), byte);
}
