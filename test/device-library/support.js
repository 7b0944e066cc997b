// Checks many device expressions in one kernel, each against a reference in JavaScript.
import assert from "node:assert/strict";
import { onEachDevice } from "../support/devices.js";

const samples = 512;
const parameters = ["a", "b", "c"];

/** Numbers in [0, 1), the same on every run. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 747796405) + 2891336453) >>> 0;
    const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
    return (((word >>> 22) ^ word) >>> 0) / 2 ** 32;
  };
}

export function pick(random, choices) {
  return choices[Math.floor(random() * choices.length)];
}

// Floats travel as doubles, and integers as 64 bits.
const tablePrelude = `
  union Slot { double real; long long integer; };
  template <class Value> __device__ Value load(Slot slot) { return Value(0.5) == 0 ? Value(slot.integer) : Value(slot.real); }
  template <class Value> __device__ void store(Slot& slot, Value value) {
    if constexpr (Value(0.5) == Value(1) || Value(0.5) == Value(0)) slot.integer = value;
    else slot.real = value;
  }`;

function tableSource(prelude, rows) {
  const statements = rows.map(({ call, inputs }, row) => {
    const loads = inputs.map(({ type }, i) => `auto ${parameters[i]} = load<${type}>(in[${(3 * row + i) * samples}]);`);
    return `{ ${loads.join(" ")} store(out[${row * samples}], ${call}); }`;
  });
  return `${prelude}${tablePrelude}
    __global__ void table(const void* inputs, void* outputs) {
      const Slot* in = static_cast<const Slot*>(inputs) + blockIdx.x * blockDim.x + threadIdx.x;
      Slot* out = static_cast<Slot*>(outputs) + blockIdx.x * blockDim.x + threadIdx.x;
      ${statements.join("\n")}
    }`;
}

async function findMismatches(device, source, rows) {
  const random = seededRandom(1);
  const reals = new Float64Array(rows.length * 3 * samples);
  const integers = new BigInt64Array(reals.buffer);
  const given = rows.map(({ inputs }, row) =>
    Array.from({ length: samples }, (_, sample) =>
      inputs.map(({ draw }, i) => {
        const value = draw(random);
        (typeof value === "bigint" ? integers : reals)[(3 * row + i) * samples + sample] = value;
        return value;
      }),
    ),
  );
  const outputs = device.alloc("i64", rows.length * samples);
  const kernel = (await device.compile(source)).kernel("table");
  kernel.launch({ totalThreads: samples, block: 64 }, await device.upload(integers), outputs);
  const integerResults = await outputs.read();
  const realResults = new Float64Array(integerResults.buffer, integerResults.byteOffset, integerResults.length);

  return rows.flatMap(({ call, reference, agree = Object.is }, row) => {
    for (const [sample, values] of given[row].entries()) {
      const expected = reference(...values);
      if (expected === undefined) continue;
      const isInteger = typeof expected === "bigint";
      const actual = (isInteger ? integerResults : realResults)[row * samples + sample];
      if (agree(actual, isInteger ? BigInt.asIntN(64, expected) : expected)) continue;
      return `${call} of ${values.map((value) => (Object.is(value, -0) ? "-0" : value))} is ${actual}, not ${expected}`;
    }
    return [];
  });
}

/**
 * Tests rows of `{ call, inputs, reference, agree }` on every device. `call` is C++ over a, b and c, each of which is a
 * `{ type, draw(random) }`. The reference gives a bigint for an integer result, or undefined where any result will do.
 */
export function testTable(title, rows, prelude = "") {
  const source = tableSource(prelude, rows);
  onEachDevice(title, (test) => {
    test("agree with their references", async (device) =>
      assert.deepEqual(await findMismatches(device, source, rows), []));
  });
}
