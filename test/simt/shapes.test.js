// The shapes that the vectoriser works out must describe the values that lanes really have. Bytes wrap round often.
import assert from "node:assert/strict";
import { it } from "node:test";
import fc from "fast-check";
import { instruction } from "#internal/simt/ir/instructions.js";
import { i1, i8, i16 } from "#internal/simt/ir/types.js";
import { affine, offsetOf, shapeOfTable, varying } from "#internal/simt/lower/vector/analysis/shape.js";
import { transfer } from "#internal/simt/lower/vector/analysis/transfer.js";

const lanes = 16;
const warps = 4;
const signed = (x) => (x << 24) >> 24;
const table = (value) =>
  Array.from({ length: warps }, (_, warp) => Array.from({ length: lanes }, (_, lane) => value(warp, lane)));

/** Undefined where LLVM's result is. */
const operations = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => (b < 8 ? a << b : undefined),
  lshr: (a, b) => (b < 8 ? a >> b : undefined),
  ashr: (a, b) => (b < 8 ? signed(a) >> b : undefined),
  udiv: (a, b) => (b ? a / b : undefined),
  urem: (a, b) => (b ? a % b : undefined),
  sdiv: (a, b) => (b && b < 255 ? signed(a) / signed(b) : undefined),
  srem: (a, b) => (b && b < 255 ? signed(a) % signed(b) : undefined),
};
const endings = [
  ["zext", i16, undefined, (a) => a],
  ["sext", i16, undefined, (a) => signed(a) & 0xffff],
  ["icmp", i1, "ult", (a, b) => Number(a < b)],
  ["icmp", i1, "uge", (a, b) => Number(a >= b)],
  ["icmp", i1, "sgt", (a, b) => Number(signed(a) > signed(b))],
  ["icmp", i1, "sle", (a, b) => Number(signed(a) <= signed(b))],
];

function assertDescribes({ shape, rows }) {
  if (shape === varying) return;
  for (const row of rows) {
    for (const [lane, value] of row.entries()) {
      const base = BigInt(row[lane - (lane % (lanes / shape.parts))]);
      assert.equal(BigInt.asUintN(shape.bits, base + offsetOf(shape, lane)), BigInt(value));
      assert.equal(BigInt.asUintN(shape.knownBits, base), shape.knownValue);
      assert.ok(value <= shape.upperBound);
    }
  }
}

function listed(value) {
  const rows = table(value);
  return {
    rows,
    shape: shapeOfTable(
      8,
      rows.map((row) => row.map(BigInt)),
    ),
  };
}

function apply(each, compute, operands) {
  const rows = table((warp, lane) => compute(...operands.map((operand) => operand.rows[warp][lane])));
  if (rows.flat().includes(undefined)) return undefined;
  const shape = transfer(
    each,
    operands.map((operand) => operand.shape),
    lanes,
  );
  return { shape, rows: rows.map((row) => row.map((value) => value & (2 ** each.type.bits - 1))) };
}

it("shapes describe every lane", () => {
  const constant = fc.oneof(fc.nat(8), fc.constantFrom(15, 16, 31, 32, 64, 127, 128, 224, 240, 248, 255), fc.nat(255));
  const step = fc.tuple(
    fc.constantFrom(...Object.keys(operations)),
    fc.nat(),
    fc.nat(),
    fc.option(constant, { freq: 3 }),
  );
  const unknowns = fc.array(fc.nat(255), { minLength: warps, maxLength: warps });
  const property = fc.property(unknowns, fc.array(step, { minLength: 10, maxLength: 10 }), (given, steps) => {
    const values = [
      listed((warp, lane) => warp * lanes + lane),
      listed((_, lane) => lane % 8),
      listed((warp, lane) => 2 * warp + (lane >> 3)),
      { rows: table((warp) => given[warp]), shape: affine(8) },
    ];
    for (const [op, left, right, number] of steps) {
      const a = values[left % values.length];
      const b = number === null ? values[right % values.length] : listed(() => number);
      const result = apply(instruction(op, i8, []), operations[op], [a, b]);
      if (!result) continue;
      assertDescribes(result);
      if (result.shape !== varying) values.push(result);
      const [last, type, predicate, compute] = endings[right % endings.length];
      assertDescribes(apply(instruction(last, type, [], { predicate }), compute, predicate ? [result, b] : [result]));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
