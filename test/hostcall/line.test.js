// The formatter that runs on a GPU. It is plain C++, so every device can compare it with the C library's.
import assert from "node:assert/strict";
import fc from "fast-check";
import { ffi } from "#internal/base/ffi.js";
import { onEachDevice } from "../support/devices.js";
import { recorder, threadIndex } from "./support.js";

const snprintf = ffi().load(null).func("int snprintf(void*, size_t, str, ...)");
const stride = 256;

const source = `#include <hipts/hostcall/line.h>
${threadIndex}
// Leaves a thread's text empty if it is not the device's to format.
__global__ void formatAll(const char* formats, const unsigned long long* values, char* texts) {
  using namespace __hipts;
  Message<6, 2> message;
  leaves::composePrint<false, true>(&message, formats + ${stride} * id(), values[id()], promoted("text"));
  Line<0> line;
  if (!line.format(message.cursor)) return;
  for (unsigned index = 0; index < line.length; index++) texts[${stride} * id() + index] = line.text[index];
}

__global__ void printAll(const char* formats, const unsigned long long* values) {
  printf(formats + ${stride} * id(), values[id()], "text");
}`;

const flags = fc.subarray([..."-0"]).map((chosen) => chosen.join(""));
const width = fc.oneof(fc.constant(""), fc.integer({ min: 1, max: 30 }));
const field = (...endings) => fc.tuple(flags, width, ...endings).map((parts) => `%${parts.join("")}`);
const oneOf = (words) => fc.constantFrom(...words.split(" "));
const precision = (most) => fc.nat(most).map((digits) => `.${digits}`);
const integer = fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-300n, 300n));
const nearTie = fc
  .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.constantFrom(2, 8, 16, 200, 2000, 2e5))
  .map(([a, b]) => a / b);
const moderate = fc.oneof(fc.double({ min: -1e6, max: 1e6, noNaN: true }), nearTie, nearTie);

/** A conversion, its value, and what follows them. */
const covered = fc.oneof(
  fc.tuple(field(oneOf("d i u x ld lld llu zu llx")), integer, oneOf("%s %-9s %.2s %6.s 100%%")),
  fc.tuple(field(fc.oneof(fc.constant(""), precision(8)), oneOf("f lf")), moderate, oneOf("%s %7s")),
  fc.tuple(oneOf("%c %-3c %4c"), fc.bigInt(32n, 255n), oneOf("%s")),
);
const any = fc.oneof(
  fc.tuple(field(oneOf("hd hhu o X .3d .0u jd")), integer, oneOf("%s")),
  fc.tuple(field(precision(20), oneOf("f e g F")), fc.oneof(fc.double(), nearTie), oneOf("%s")),
  fc.tuple(
    oneOf("%+d %#x %d"),
    integer,
    fc.integer({ min: 90, max: 130 }).map((size) => `%${size}s`),
  ),
  fc.tuple(
    fc.integer({ min: 100, max: 125 }).map((size) => `${"-".repeat(size)}%lld`),
    integer,
    oneOf("%s ."),
  ),
);
const count = 2048;
const cases = [covered, any].flatMap((kind) => fc.sample(kind, { seed: 5, numRuns: count }));
const formats = cases.map(([conversion, , rest]) => `<${conversion}|${rest}>\n`);
const expected = cases.map(([, value], index) => {
  const text = Buffer.alloc(1024);
  const type = typeof value === "number" ? "double" : "int64_t";
  return text.toString("latin1", 0, snprintf(text, text.length, formats[index], type, value, "str", "text"));
});

async function upload(device) {
  const bitsOf = (value) => (typeof value === "number" ? new BigUint64Array(Float64Array.of(value).buffer)[0] : value);
  return [
    await device.upload(Buffer.from(formats.map((format) => format.padEnd(stride, "\0")).join(""))),
    await device.upload(BigUint64Array.from(cases, ([, value]) => bitsOf(value))),
  ];
}

onEachDevice("lines formatted on the device", (test) => {
  test("agree with the C library's, and mix with those that the host formats", async (device) => {
    const stdout = recorder("latin1");
    const module = await device.compile(source, { stdout });
    const [config, inputs] = [{ grid: cases.length / 64, block: 64 }, await upload(device)];
    const texts = device.alloc("u8", stride * cases.length);
    module.kernel("formatAll").launch(config, ...inputs, texts);
    const bytes = Buffer.from(await texts.read());
    for (const [index, format] of formats.entries()) {
      const text = bytes.toString("latin1", stride * index, bytes.indexOf(0, stride * index));
      if (index < count || text !== "") assert.equal(text, expected[index], `${format} of ${cases[index][1]}`);
    }

    module.kernel("printAll").launch(config, ...inputs);
    await device.synchronize();
    assert.deepEqual(
      stdout
        .text()
        .split(/(?<=\n)/)
        .sort(),
      expected.toSorted(),
    );
  });
});
