import assert from "node:assert/strict";
import { describe, it } from "node:test";
import fc from "fast-check";
import { ffi } from "#internal/base/ffi.js";
import { parseFormat, writeFormatted } from "#internal/hostcall/format.js";
import { ByteWriter } from "#internal/hostcall/output.js";

const snprintf = ffi().load(null).func("int snprintf(void*, size_t, str, ...)");
const buffer = Buffer.alloc(4096);
const writer = new ByteWriter();

/** A bigint is an integer, a number a double, and null a null string. */
function ours(format, values) {
  const rest = [...values];
  let current;
  const args = {
    next() {
      current = rest.shift();
      const bits =
        typeof current === "number"
          ? Float64Array.of(current)
          : BigInt64Array.of(typeof current === "string" ? 1n : (current ?? 0n));
      [args.low, args.high] = new Int32Array(bits.buffer);
      return current !== undefined;
    },
    text: () => (typeof current === "string" ? current : undefined),
  };
  writeFormatted(writer, parseFormat(format), args);
  return writer.take().toString("latin1");
}

function theirs(format, values) {
  const typed = values.flatMap((value) => [{ number: "double", bigint: "int64_t" }[typeof value] ?? "str", value]);
  return buffer.toString("latin1", 0, snprintf(buffer, buffer.length, format, ...typed));
}

const flags = fc.subarray([..."-+ #0"]).map((chosen) => chosen.join(""));
const size = (most) => fc.oneof(fc.constant(""), fc.integer({ min: 1, max: most }).map(String), fc.bigInt(-20n, 20n));

function agrees(letters, lengths, value, mostPrecision = 20) {
  const precision = fc.oneof(size(mostPrecision), fc.constant("0"));
  const parts = [
    flags,
    size(30),
    fc.boolean(),
    precision,
    fc.constantFrom(...lengths),
    fc.constantFrom(...letters),
    value,
  ];
  const property = fc.property(...parts, (flags, width, hasPrecision, precision, length, letter, value) => {
    const spell = (part) => (typeof part === "bigint" ? "*" : part);
    const format = `<%${flags}${spell(width)}${hasPrecision ? `.${spell(precision)}` : ""}${length}${letter}%%>`;
    const values = [...[width, hasPrecision && precision].filter((part) => typeof part === "bigint"), value];
    const expected = theirs(format, values);
    // Against the standard, glibc drops the zeros of a %#g that rounds up into the exponent form.
    fc.pre(!(/g/i.test(letter) && /1\.e\+/i.test(expected)));
    assert.equal(ours(format, values), expected, format);
  });
  fc.assert(property, { seed: 3, numRuns: 8000 });
}

describe("printf's formats agree with the C library's", () => {
  const integer = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-300n, 300n), fc.constant(0n));
  const nearTie = fc
    .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.constantFrom(2, 8, 16, 1000, 1e5, 1e-3))
    .map(([a, b]) => a / b);
  const nearPower = fc
    .tuple(fc.integer({ min: -30, max: 30 }), fc.constantFrom(1, 1 - 2 ** -53, 1 + 2 ** -52, 0.99999))
    .map(([a, b]) => Number(`1e${a}`) * b);
  const real = fc.oneof(fc.double(), fc.float(), fc.double({ min: -1e6, max: 1e6 }), nearTie, nearPower);

  it("for integers", () => agrees("diouxX", ["", "hh", "h", "l", "ll", "z", "j", "t"], integer));
  it("for pointers and characters", () => agrees("pc", [""], integer));
  it("for floating point", () => agrees("fFeEgGaA", ["", "l"], real));
  it("for floating point at any precision", () => agrees("fega", [""], real, 1200));

  it("for absent strings", () => agrees("s", [""], fc.constant(null)));

  it("except that a field past the limit is refused", () => {
    assert.throws(() => ours("%*d", [2n ** 31n - 1n, 1n]), { kind: "limit", message: /%\*d/ });
  });
});
