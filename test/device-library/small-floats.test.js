// HIP's small floats, against a search of each format's values. test/conformance has CUDA's, as a GPU gave them.
import { pick, testTable } from "./support.js";

/** The numbers that the codes without a sign stand for, up to the largest. */
const valuesOf = (fractionBits, bias, count) =>
  Array.from({ length: count }, (_, code) => {
    const [exponent, fraction] = [code >> fractionBits, (code % 2 ** fractionBits) / 2 ** fractionBits];
    return exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
  });

const formats = {
  e4m3: { values: valuesOf(3, 7, 127), nan: 0x7f, overflow: 0x7f },
  e5m2: { values: valuesOf(2, 15, 124), nan: 0x7f, overflow: 0x7c },
  e4m3_fnuz: { values: valuesOf(3, 8, 128), nan: 0x80, overflow: 0x80 },
  e5m2_fnuz: { values: valuesOf(2, 16, 128), nan: 0x80, overflow: 0x80 },
};

function nearestCode(values, size) {
  const above = values.findIndex((value) => value >= size);
  if (above <= 0) return above < 0 ? values.length - 1 : 0;
  const lean = 2 * size - values[above] - values[above - 1];
  return lean > 0 || (lean === 0 && above % 2 === 0) ? above : above - 1;
}

function encode({ values, nan, overflow }, x, saturates) {
  if (Number.isNaN(x)) return nan;
  const size = Math.abs(x);
  const code = size > values.at(-1) && (!saturates || size === Infinity) ? overflow : nearestCode(values, size);
  const isNegative = (x < 0 || Object.is(x, -0)) && !(nan === 0x80 && code === 0);
  return isNegative ? code | 0x80 : code;
}

function decode({ values, nan, overflow }, code) {
  const size = values[code & 0x7f] ?? ((code & 0x7f) === overflow && overflow !== nan ? Infinity : NaN);
  return code === nan ? NaN : code & 0x80 ? -size : size;
}

/** The format's own values, the ties between them, what lies just beside both, and what lies past the ends. */
const near = (values) => ({
  type: "double",
  draw(random) {
    const index = Math.floor(random() * values.length);
    const tie = (values[index] + (values[index + 1] ?? 1.2 * values[index])) / 2;
    const size = pick(random, [values[index], tie, tie, tie, pick(random, [0, 1e-50, values.at(-1), 1e50, Infinity])]);
    return random() < 0.01 ? NaN : size * pick(random, [1, 1, 1 + 2 ** -40, 1 - 2 ** -40]) * pick(random, [1, -1]);
  },
});
const anyCode = { type: "unsigned", draw: (random) => BigInt(Math.floor(random() * 256)) };
const fourBits = valuesOf(1, 1, 8);

testTable(
  "HIP's small floats",
  [
    ...Object.entries(formats).flatMap(([name, format]) => [
      {
        call: `__hip_cvt_double_to_fp8(a, __HIP_NOSAT, __HIP_${name.toUpperCase()})`,
        inputs: [near(format.values)],
        reference: (x) => BigInt(encode(format, x, false)),
      },
      {
        call: `__hip_fp8x2_${name}(make_float2(0, a)).__x >> 8`,
        inputs: [near(format.values)],
        reference: (x) => BigInt(encode(format, Math.fround(x), true)),
      },
      {
        call: `[=] { __hip_fp8_${name} x; x.__x = a; float y = x; return y; }()`,
        inputs: [anyCode],
        reference: (code) => decode(format, Number(code)),
      },
    ]),
    {
      call: "float(__hip_fp4_e2m1(a))",
      inputs: [near(fourBits)],
      reference: (x) => (x ? Math.sign(x) * fourBits[nearestCode(fourBits, Math.abs(x))] : undefined),
    },
  ],
  "#include <hip/hip_fp4.h>\n#include <hip/hip_fp8.h>\n",
);
