// Arithmetic and conversions in each rounding mode, for all four floating-point formats.
import {
  anyReal,
  between,
  bfloat16,
  clamp,
  correctlyRounded,
  double,
  exact,
  float,
  half,
  int,
  ll,
  nearest,
  over,
  root,
  rounded,
  times,
  toWhole,
  uint,
  ull,
  withinUlps,
} from "./numbers.js";
import { testTable } from "./support.js";

const modes = Object.keys(toWhole);
const integers = { int, uint, ll, ull };

const operations = {
  add: [(a, b) => a + b, (x, y) => x + y],
  sub: [(a, b) => a - b, (x, y) => x - y],
  mul: [times, (x, y) => x * y],
  div: [(a, b) => (b === 0n ? undefined : over(a, b)), (x, y) => x / y],
  sqrt: [(a) => (a > 0n ? root(a) : undefined), Math.sqrt],
  fma: [(a, b, c) => times(a, b) + c, (x, y, z) => x * y + z],
};

function arithmetic(format, mode, name, callOf) {
  const [operation, plain] = operations[name];
  return {
    call: callOf(["a", "b", "c"].slice(0, plain.length)),
    inputs: Array(plain.length).fill(anyReal(format)),
    reference: correctlyRounded(format, mode, operation, plain),
  };
}

function toInteger(call, format, mode, { least, most }) {
  const reference = (x) =>
    Number.isNaN(x) ? undefined : clamp(BigInt(clamp(toWhole[mode](x), -1e30, 1e30)), least, most);
  return { call, inputs: [anyReal(format, -300, 300)], reference };
}

function fromInteger(call, format, mode, integer) {
  return { call, inputs: [integer], reference: (n) => rounded(format, mode, exact(n)) };
}

function narrowing(call, from, to, mode) {
  return {
    call,
    inputs: [anyReal(from)],
    reference: (x) => (Number.isFinite(x) && x !== 0 ? rounded(to, mode, exact(x)) : x),
  };
}

for (const format of [float, double]) {
  const { type } = format;
  const nameOf = (operation) =>
    operation === "fma" ? `__fma${format === float ? "f" : ""}` : `__${type[0]}${operation}`;
  testTable(
    `rounding modes of ${type}`,
    modes.flatMap((mode) => [
      ...Object.keys(operations).map((name) =>
        arithmetic(format, mode, name, (list) => `${nameOf(name)}_${mode}(${list})`),
      ),
      ...Object.entries(integers).flatMap(([name, integer]) => [
        toInteger(`__${type}2${name}_${mode}(a)`, format, mode, integer),
        // Every int is a double.
        ...(format === double && integer.bits === 32
          ? []
          : [fromInteger(`__${name}2${type}_${mode}(a)`, format, mode, integer)]),
      ]),
      ...(format === double ? [narrowing(`__double2float_${mode}(a)`, double, float, mode)] : []),
    ]),
  );
}

for (const [name, format, type] of [
  ["half", half, "__half"],
  ["bfloat16", bfloat16, "__hip_bfloat16"],
]) {
  const any = anyReal(format);
  const scalars = (list) => list.map((parameter) => `One(${parameter})`);
  const pairs = (list) => list.map((parameter) => `__floats2${name}2_rn(1, ${parameter})`);
  const bit = (holds, place) => BigInt(holds) << BigInt(place);
  testTable(
    `${name} functions`,
    [
      ...modes.flatMap((mode) => [
        narrowing(`float(__float2${name}_${mode}(a))`, float, format, mode),
        fromInteger(`float(__int2${name}_${mode}(a))`, format, mode, int),
        fromInteger(`float(__ull2${name}_${mode}(a))`, format, mode, ull),
        toInteger(`__${name}2int_${mode}(One(a))`, format, mode, int),
      ]),
      narrowing(`float(__double2${name}(a))`, double, format, "rn"),
      ...["add", "sub", "mul", "fma"].flatMap((operation) => [
        arithmetic(format, "rn", operation, (list) => `float(__h${operation}(${scalars(list)}))`),
        arithmetic(format, "rn", operation, (list) => `__high2float(__h${operation}2(${pairs(list)}))`),
      ]),
      arithmetic(format, "rn", "div", () => "float(One(a) / One(b))"),
      arithmetic(format, "rn", "sqrt", () => "float(hsqrt(One(a)))"),
      {
        call: `__low2float(h2exp(__float2${name}2_rn(a)))`,
        inputs: [between(format, -4, 4)],
        reference: Math.exp,
        agree: withinUlps(format, 1),
      },
      { call: "float(-__habs(One(a)))", inputs: [any], reference: (x) => -Math.abs(x) },
      {
        call: "float(__hmax(One(a), One(b)))",
        inputs: [any, any],
        reference: (x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : Math.max(x, y)),
      },
      {
        call: "float(__hadd_sat(One(a), One(b))) + 0",
        inputs: [any, any],
        reference: (x, y) => clamp(nearest(format, x + y), 0, 1) || 0,
      },
      {
        call: "(One(a) < One(b)) + 2 * (One(a) == One(b)) + 4 * __hgeu(One(a), One(b)) + 8 * __hisnan(One(a))",
        inputs: [any, any],
        reference: (x, y) => bit(x < y, 0) + bit(x === y, 1) + bit(!(x < y), 2) + bit(Number.isNaN(x), 3),
      },
    ],
    `#include <cuda_fp16.h>\n#include <hip/hip_bf16.h>\nusing One = ${type};`,
  );
}
