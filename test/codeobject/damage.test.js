// However a binary is damaged, the readers give a report or refuse it: they never crash, and never hang.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import fc from "fast-check";
import { HipError, inspect } from "hipts";
import { runJob } from "#internal/compiler/rtc/pool.js";
import { searchNvrtc } from "#internal/compiler/toolchains/rtc.js";
import { needsNvrtc } from "../support/compilers.js";
import { buildBundle, buildCodeObject, buildHip, fatBinaryOf, needsLlvm, sampleSource } from "./samples.js";

const runs = Number(process.env.HIPTS_TEST_FUZZ_RUNS ?? 1000);

async function fromNvrtc(output, ...options) {
  const job = { text: sampleSource, fileName: "sample.cu", options, expressions: [], output };
  return (await runJob({ vendor: "nvrtc", path: searchNvrtc().found }, job)).value.binary;
}

const cubin = () => fromNvrtc("CUBIN", "-arch=sm_90", "-G");
const samples = [
  ["a code object", needsLlvm, async () => (await buildCodeObject("debug.co", "gfx90a", ["-g"])).bytes],
  ["a bundle", needsLlvm, async () => (await buildBundle("plain.hipfb")).bytes],
  ["a compressed bundle", needsLlvm, async () => (await buildBundle("packed.hipfb", ["--offload-compress"])).bytes],
  ["a host object", needsLlvm, async () => (await buildHip("host.o", ["-c", "--offload-arch=gfx90a"])).bytes],
  ["a cubin", needsNvrtc, cubin],
  ["a fat binary", needsNvrtc, async () => fatBinaryOf([{ kind: 2, bytes: await fromNvrtc("CUBIN", "-arch=sm_80") }])],
  ["PTX", needsNvrtc, () => fromNvrtc("PTX", "-arch=compute_90", "-G")],
];

function assertRefusal(error) {
  assert.ok(error instanceof HipError && error.kind === "binary", error.stack);
  assert.match(error.message, /offset 0x[0-9a-f]+|holds no code/);
}

for (const [title, needs, build] of samples) {
  describe(`damage to ${title}`, needs, () => {
    const mayEndAnywhere = title === "PTX";
    let built;
    const sample = () => (built ??= build());

    it("is refused with an offset when the file is cut off", async () => {
      const bytes = await sample();
      const cut = fc.asyncProperty(fc.noBias(fc.nat(bytes.length - 1)), (length) =>
        inspect(bytes.subarray(0, length)).then(
          () => assert.ok(mayEndAnywhere, `${length} bytes were accepted`),
          assertRefusal,
        ),
      );
      await fc.assert(cut, { seed: 1, numRuns: 200 });
    });

    it("is read or refused when bytes change", async () => {
      const bytes = await sample();
      const places = [...bytes.keys()].filter((index) => bytes[index] !== 0 || bytes[index - 1] || index < 256);
      const place = fc.oneof(fc.nat(255), fc.noBias(fc.nat(places.length - 1))).map((index) => places[index]);
      const value = fc.oneof(fc.noBias(fc.nat(255)), fc.constantFrom(0, 1, 0x39, 0x7f, 0x80, 0xff));
      const changes = fc.array(fc.tuple(place, value, fc.constantFrom(1, 1, 1, 4, 8)), { minLength: 1, maxLength: 4 });
      const changed = fc.asyncProperty(changes, async (edits) => {
        const copy = Uint8Array.from(bytes);
        for (const [start, byte, length] of edits) copy.fill(byte, start, start + length);
        await inspect(copy).then(JSON.stringify, assertRefusal);
      });
      await fc.assert(changed, { seed: 1, numRuns: runs });
    });
  });
}
