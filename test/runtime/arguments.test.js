import assert from "node:assert/strict";
import { it } from "node:test";
import fc from "fast-check";
import { openDevice } from "hipts";
import { halfFromBits, halfToBits } from "#internal/base/half.js";
import { onEachDevice } from "../support/devices.js";
import { hipError, hold, isPending, oneThread, values } from "./support.js";

const file = new URL("arguments.hip", import.meta.url);
const goodScalars = [
  -128,
  255,
  -32768,
  65535,
  -(2 ** 31),
  2 ** 32 - 1,
  -(2n ** 63n),
  2n ** 63n + 5n,
  0.1,
  0.1,
  true,
  1,
];
const mixed = { small: -3, wide: 2.5, list: [1, 2, -7], vector: [1, 2, 0.25], flag: true };
const goodAggregates = [9, mixed, Float32Array.of(1, 2, 3, 4), { low: 5, middle: -64, high: 2n ** 39n }, { real: 1 }];

onEachDevice("arguments", (test, id) => {
  test("scalars arrive whole at the ends of their ranges", async (device) => {
    const scalars = (await device.compileFile(file)).kernel("scalars");
    const [out, whole] = [device.alloc("f64", 10), device.alloc("i64", 2)];
    scalars.launch(oneThread, out, whole, ...goodScalars);
    assert.deepEqual(await values(out), [...goodScalars.slice(0, 6), Math.fround(0.1), 0.1, 1, 1]);
    assert.deepEqual(await values(whole.view("u64")), [2n ** 63n, 2n ** 63n + 5n]);
    assert.deepEqual(scalars.parameters[0], { name: "out", type: "double*" });
  });

  test("a scalar that its parameter cannot hold is refused by name", async (device) => {
    const scalars = (await device.compileFile(file)).kernel("scalars");
    const wrong = [
      [0, 128, /signed char a.*-128 to 127.*128/],
      [1, -1, /unsigned char b/],
      [4, 1.5, /int e.*1\.5/],
      [4, Number.NaN, /int e.*NaN/],
      [4, "1", /int e.*"1"/],
      [5, 2n ** 32n, / f\)/],
      [6, 2 ** 53, / g\).*bigint/],
      [7, -1n, / h\)/],
      [8, 1e39, /float i.*range/],
      [9, 1n, /double j/],
      [9, undefined, /double j.*undefined/],
      [10, 1, /bool k.*boolean/],
    ];
    for (const [index, value, pattern] of wrong) {
      const launch = () => scalars.launch(oneThread, null, null, ...goodScalars.with(index, value));
      assert.throws(launch, hipError("argument", pattern, "hipErrorInvalidValue"));
    }
    assert.throws(() => scalars.launch(oneThread, null), { expected: "14 arguments", given: "1" });
  });

  test("structs, vectors, bit fields and unions go by value, copied at the call", async (device) => {
    const aggregates = (await device.compileFile(file)).kernel("aggregates");
    const out = device.alloc("f64", 12);
    const args = structuredClone(goodAggregates);
    const release = hold(device.defaultStream);
    aggregates.launch(oneThread, out, ...args);
    args[1].wide = 0;
    args[2].fill(0);
    release();
    assert.deepEqual(await values(out), [9, -3, 2.5, -7, 0.25, 1, 1, 4, 5, -64, 2 ** 39, 0x3f800000]);

    const refuses = (index, value, pattern) =>
      assert.throws(
        () => aggregates.launch(oneThread, out, ...goodAggregates.with(index, value)),
        hipError("argument", pattern),
      );
    refuses(1, { ...mixed, list: [1, 2, 40_000] }, /Mixed m\), at \.list\[2\].*40000/);
    refuses(1, { ...mixed, flag: undefined }, /without flag/);
    refuses(1, { ...mixed, extra: 1 }, /"extra"/);
    refuses(2, [1, 2, 3], /array of 4.*array of 3/);
    refuses(3, { low: 8, middle: 0, high: 0 }, /\.low.*0 to 7/);
    refuses(4, {}, /one of the fields/);
  });

  test("pointers take buffers of their element type and alignment, or null", async (device) => {
    const pointers = (await device.compileFile(file)).kernel("pointers");
    const out = device.alloc("i32", 3);
    const floats = await device.upload(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8));
    pointers.launch(
      oneThread,
      out,
      device.alloc("bf16", 1),
      floats.subarray(4),
      await device.upload(Buffer.from("hi")),
    );
    assert.deepEqual(await values(out), [0, 8, 105]);
    pointers.launch(oneThread, out, null, null, null);
    assert.deepEqual(await values(out), [1, -1, -1]);

    const refuses = (args, kind, pattern) =>
      assert.throws(() => pointers.launch(oneThread, ...args), hipError(kind, pattern));
    refuses([floats, null, null, null], "argument", /int\* out.*"i32".*"f32"/);
    refuses([out.view("u32"), null, null, null], "argument", /"i32".*"u32"/);
    refuses([new Int32Array(3), null, null, null], "argument", /buffer of "i32".*an Int32Array/);
    refuses([out, 0, null, null], "argument", /any\).*buffer or null/);
    refuses([out, null, floats.subarray(1), null], "argument", /vectors.*aligned to 16/);
    const other = await openDevice(id);
    refuses([other.alloc("i32", 3), null, null, null], "argument", /out\).*another handle/);
    await other.dispose();
    out.dispose();
    refuses([out, null, null, null], "disposed", /int\* out.*disposed/);
  });

  test("buffers in a struct's fields are checked and ordered like arguments", async (device) => {
    const copySpan = (await device.compileFile(file)).kernel("copySpan");
    const [from, to] = [await device.upload(Int32Array.of(4, 5, 6)), device.alloc("i32", 3)];
    const stream = device.createStream();
    const release = hold(stream);
    copySpan.launch({ grid: 1, block: 3, stream }, { from, to, length: 3 });
    assert.deepEqual(await values(from), [4, 5, 6]);
    const result = values(to);
    assert.ok(await isPending(result));
    release();
    assert.deepEqual(await result, [4, 5, 6]);
    assert.throws(() => copySpan.launch(oneThread, { from, to: to.view("f32"), length: 0 }), /at \.to.*"i32"/);
  });

  test("buffers of structs are written and read as objects", async (device) => {
    const module = await device.compileFile(file);
    const [Particle, Bits] = [module.type("Particle"), module.type("Bits")];
    assert.deepEqual([Particle.size, Particle.alignment], [16, 8]);
    const particles = await device.upload(
      [
        { at: [1, 2], id: 1 },
        { at: [3, 4], id: -2n },
      ],
      { type: Particle },
    );
    const bits = device.alloc(Bits, 1);
    bits.fill({ low: 7, middle: 0, high: 3 });
    module.kernel("advance").launch({ grid: 1, block: 1 }, particles.subarray(1), bits);
    assert.deepEqual(await particles.read(), [
      { at: [1, 2], id: 1n },
      { at: [3.5, 4], id: -(2n ** 41n) },
    ]);
    assert.deepEqual(await bits.read(), [{ low: 7, middle: -1, high: 3n }]);

    const twin = await device.compileFile(file);
    twin.kernel("advance").launch({ totalThreads: 0 }, particles, bits);
    twin.kernel("advance").launch(oneThread, particles, bits);
    assert.throws(() => module.kernel("advance").launch(oneThread, bits, bits), /struct Particle.*struct Bits/);
    await assert.rejects(
      particles.write([
        { at: [0, 0], id: 0 },
        { at: [0], id: 0 },
      ]),
      /\[1\]\.at/,
    );
    assert.throws(() => module.type("Missing"), hipError("not-found", /"Missing".*Particle/));
  });
});

it("half-precision values round to the nearest, ties to even", () => {
  for (const name of ["f16", "bf16"]) {
    const property = fc.property(fc.integer({ min: 0, max: name === "f16" ? 0x7bfe : 0x7f7e }), (bits) => {
      const [low, high] = [halfFromBits(name, bits), halfFromBits(name, bits + 1)];
      assert.equal(halfToBits(name, low), bits);
      assert.equal(halfToBits(name, -low), bits | 0x8000);
      assert.equal(halfToBits(name, (low + high) / 2), bits + (bits & 1));
      assert.equal(halfToBits(name, low + (high - low) * 0.51), bits + 1);
    });
    fc.assert(property, { seed: 1, numRuns: 2000, examples: [[0], [1023], [127], [0x3bff]] });
  }
  assert.deepEqual(
    [1, 65504, 65520, 2 ** -24].map((value) => halfToBits("f16", value)),
    [0x3c00, 0x7bff, 0x7c00, 1],
  );
  assert.equal(halfToBits("bf16", -2), 0xc000);
});
