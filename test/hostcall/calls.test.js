import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { setImmediate } from "node:timers/promises";
import { openDevice } from "hipts";
import { needsCpu, onEachDevice } from "../support/devices.js";
import { range, resultOf, threadIndex } from "./support.js";

const source = `${threadIndex}
struct Point { short id; double weight; bool flags[3]; };
struct Large { int words[300]; };
HIPTS_HOSTCALL(twice, float(int item));
HIPTS_HOSTCALL(negate, int(int));
HIPTS_HOSTCALL(mix, Point(signed char, unsigned long long, double, bool, float3, const Point& point, const char* text));
HIPTS_HOSTCALL(reverse, Large(Large));
HIPTS_HOSTCALL(scale, double(hipts::span<const short> factors, hipts::span<unsigned char> bytes, hipts::span<Point>));
HIPTS_HOSTCALL(spell, char*(int));
HIPTS_HOSTCALL(count, hipts::span<float2>(int));
HIPTS_HOSTCALL(widen, long long(short, double));
HIPTS_HOSTCALL(measure, int(hipts::span<const char>));
HIPTS_HOSTCALL(who, int());
namespace notes { HIPTS_HOSTCALL_NOWAIT(note, void(int thread, int step)); }

__global__ void simple(float* out, int n) { if (id() < n) out[id()] = twice(id()); }

__device__ __noinline__ int nested(int value) { return value % 2 ? negate(value) : (int)twice(value); }
__global__ void divergent(int* out) {
  int sum = 0;
  for (int step = 0; step < id() % 4; step++) sum += nested(id() + step);
  if (id() % 5 == 0) return;
  out[id()] = sum + negate(1);
}

__global__ void values(Point* out) {
  const char* texts[] = {"", "größe", nullptr};
  const Point point = {short(-id()), 0.1, {true, false, true}};
  out[id()] = mix(-3, ~0ull - id(), 1e300, id() == 1, make_float3(1, 2, id()), point, texts[id() % 3]);
}

__global__ void large(int* out) {
  Large value;
  for (int i = 0; i < 300; i++) value.words[i] = id() + i;
  value = reverse(value);
  out[id()] = value.words[0] * 1000 + value.words[299];
}

__global__ void spans(double* out, unsigned char* bytes, Point* points, int stride) {
  const short factors[] = {2, short(id()), -1};
  out[id()] = scale(factors, {bytes + id() * stride + 1, size_t(stride - 1 - id() % 7)}, {points + 2 * id(), 2});
}

__global__ void returned(int* out) {
  char* text = spell(id());
  int length = text ? 0 : -1;
  while (text && text[length] == 'x') length++;
  out[2 * id()] = text && text[length] != 0 ? -2 : length;
  const hipts::span<float2> pairs = count(id());
  for (float2 pair : pairs) out[2 * id() + 1] += pair.x + pair.y;
  free(text);
  free(pairs.data());
}

__global__ void whole(int* out, const unsigned char* bytes, size_t size) { out[id()] = measure({(const char*)bytes, size}); }

__global__ void wide(long long* out) { out[id()] = widen(-id(), id() + 0.5); }

__global__ void identify(int* out) {
  const int block = blockIdx.x + 2 * (blockIdx.y + 3 * blockIdx.z), thread = threadIdx.x + 5 * (threadIdx.y + 3 * threadIdx.z);
  if (thread % 3 != 1) out[60 * block + thread] = who();
}

// The handler adds one to what the thread has left in host memory, and each side must see the other's store.
__global__ void relay(int* slips, int* shared, int rounds) {
  for (int round = 0; round < rounds; round++) {
    shared[id()] = 2 * round;
    if (negate(id()) != 2 * round || shared[id()] != 2 * round + 1) slips[id()]++;
  }
}

__global__ void unwaited(int* out, int steps) {
  for (int step = 0; step < steps; step++) notes::note(id(), step);
  out[id()] = negate(id());
}`;

const perThread = (handler) => handler;
const later =
  (handler) =>
  (...args) =>
    setImmediate(handler(...args));
const batched = (handler) => ({
  batch: (...args) => {
    const callers = args.pop();
    return range(callers.length).map((index) => handler(...args.map((column) => column[index]), callers.at(index)));
  },
});
const batchedLater = (handler) => ({ batch: later(batched(handler).batch) });

const names = ["twice", "negate", "mix", "reverse", "scale", "spell", "count", "widen", "measure", "who", "note"];
const defaults = { twice: (item) => 2 * item, negate: (item) => 0 - item };

function load(device, handlers, style = perThread) {
  const entries = names.map((name) => [name, handlers[name] ?? defaults[name] ?? assert.fail]);
  const styled = entries.map(([name, handler]) => [name, handler.batch ? handler : style(handler)]);
  return device.compile(source, { hostcalls: Object.fromEntries(styled) });
}

function declareCalls(test) {
  /** Runs the check with each kind of handler. */
  const inEveryStyle = (name, handlers, check) =>
    test(name, async (device) => {
      for (const style of [perThread, later, batched, batchedLater]) {
        const module = await load(device, handlers, style);
        await check(device, module);
        module.dispose();
      }
    });

  inEveryStyle("answers each thread", {}, async (device, module) => {
    const out = await resultOf(device, module.kernel("simple"), { grid: 3, block: 50 }, "f32", 150, 141);
    assert.deepEqual(
      out,
      range(150).map((i) => (i < 141 ? 2 * i : 0)),
    );
  });

  inEveryStyle("serves divergent code and called functions", {}, async (device, module) => {
    const nested = (value) => (value % 2 ? -value : 2 * value);
    const expected = (i) => (i % 5 === 0 ? 0 : range(i % 4).reduce((sum, step) => sum + nested(i + step), -1));
    assert.deepEqual(
      await resultOf(device, module.kernel("divergent"), { grid: 2, block: 70 }, "i32", 140),
      range(140).map(expected),
    );
  });

  const mix = (small, huge, real, flag, vector, point, text, { thread: [x] }) => {
    assert.deepEqual([small, huge, real, flag], [-3, 2n ** 64n - 1n - BigInt(x), 1e300, x === 1]);
    assert.deepEqual([vector, point], [[1, 2, x], { id: 0 - x, weight: 0.1, flags: [true, false, true] }]);
    assert.equal(text, ["", "größe", null][x % 3]);
    return { id: x, weight: x / 3, flags: [false, flag, true] };
  };
  inEveryStyle("carries scalars, vectors, structs and strings", { mix }, async (device, module) => {
    const out = await resultOf(device, module.kernel("values"), { grid: 1, block: 35 }, module.type("Point"), 35);
    assert.deepEqual(
      out,
      range(35).map((x) => ({ id: x, weight: x / 3, flags: [false, x === 1, true] })),
    );
  });

  const reverse = ({ words }) => ({ words: words.reverse() });
  inEveryStyle("carries a struct that is larger than a packet", { reverse }, async (device, module) => {
    const out = await resultOf(device, module.kernel("large"), { grid: 1, block: 33 }, "i32", 33);
    assert.deepEqual(
      out,
      range(33).map((i) => (i + 299) * 1000 + i),
    );
  });

  const scale = (factors, bytes, points) => {
    assert.ok(factors instanceof Int16Array && bytes instanceof Uint8Array);
    for (let i = 0; i < bytes.length; i++) bytes[i] += factors[0];
    points[1].id = factors[1];
    return bytes.length * factors[2];
  };
  const checkSpans = async (device, module, threads, stride) => {
    const initial = new Uint8Array(threads * stride).map((_, i) => i % 251);
    const [bytes, points] = [await device.upload(initial), device.alloc(module.type("Point"), 2 * threads)];
    const lengthOf = (thread) => stride - 1 - (thread % 7);
    const out = await resultOf(
      device,
      module.kernel("spans"),
      { grid: 1, block: threads },
      "f64",
      threads,
      bytes,
      points,
      stride,
    );
    assert.deepEqual(
      out,
      range(threads).map((thread) => -lengthOf(thread)),
    );
    const isLent = (i) => i % stride >= 1 && i % stride <= lengthOf(Math.floor(i / stride));
    assert.deepEqual(
      await bytes.read(),
      initial.map((byte, i) => (isLent(i) ? byte + 2 : byte)),
    );
    assert.deepEqual(
      (await points.read()).map(({ id }) => id),
      range(threads).flatMap((thread) => [0, thread]),
    );
  };
  inEveryStyle("copies spans there and back, to the byte", { scale }, async (device, module) => {
    for (const [threads, stride] of [
      [1, 1],
      [40, 7],
      [40, 1001],
      [3, 20_002],
    ])
      await checkSpans(device, module, threads, stride);
  });

  test("carries 1 MiB from a thread, and refuses more by name", async (device) => {
    const module = await load(device, { scale });
    const most = 2 ** 20 - 6 - 2 * module.type("Point").size;
    await checkSpans(device, module, 1, most + 1);
    await assert.rejects(checkSpans(device, module, 2, most + 2), { kind: "limit", message: /scale.*spans.*1 MiB/ });
  });

  const spell = (i) => (i === 3 ? null : "x".repeat(i * i));
  const count = (i) => (i % 2 ? new Float32Array(2 * i).fill(1) : range(2 * i).fill(1));
  inEveryStyle("returns strings and spans on the heap", { spell, count }, async (device, module) => {
    const out = await resultOf(device, module.kernel("returned"), { grid: 1, block: 40 }, "i32", 80);
    assert.deepEqual(
      out,
      range(40).flatMap((i) => [i === 3 ? -1 : i * i, 2 * i]),
    );
  });

  const who = ({ kernel, block, thread }) => (kernel === "identify" ? Number([1, ...block, ...thread].join("")) : 0);
  inEveryStyle("tells a handler who called", { who }, async (device, module) => {
    const out = await resultOf(device, module.kernel("identify"), { grid: [2, 3, 2], block: [5, 3, 4] }, "i32", 720);
    const place = (rank, x, y) => [rank % x, Math.floor(rank / x) % y, Math.floor(rank / x / y)];
    const expected = (i) => Number([1, ...place(Math.floor(i / 60), 2, 3), ...place(i % 60, 5, 3)].join(""));
    assert.deepEqual(
      out,
      range(720).map((i) => (i % 3 === 1 ? 0 : expected(i))),
    );
  });

  test("takes plain and promised results from one warp's handlers", async (device) => {
    const twice = (item) => (item % 11 === 7 ? setImmediate(item + 0.5) : item + 0.5);
    const kernel = (await load(device, { twice })).kernel("simple");
    assert.deepEqual(
      await resultOf(device, kernel, { grid: 1, block: 100 }, "f32", 100, 100),
      range(100).map((i) => i + 0.5),
    );
  });

  test("orders a call with both sides' accesses to host memory", async (device) => {
    const shared = device.allocHost("i32", 40);
    const { array } = shared;
    const kernel = (await load(device, { negate: (thread) => array[thread]++ })).kernel("relay");
    const slips = await resultOf(device, kernel, { grid: 1, block: 40 }, "i32", 40, shared, 500);
    assert.deepEqual(slips, new Array(40).fill(0));
  });

  test("gives a batch typed arrays, and takes one back", async (device) => {
    const batch = (shorts, doubles) => {
      assert.ok(shorts instanceof Int16Array && doubles instanceof Float64Array);
      return BigInt64Array.from(shorts, (value, i) => (BigInt(value) << 40n) + BigInt(2 * doubles[i]));
    };
    const module = await load(device, { widen: { batch } });
    const out = await resultOf(device, module.kernel("wide"), { grid: 5, block: 45 }, "i64", 225);
    assert.deepEqual(
      out,
      range(225).map((i) => (BigInt(-i) << 40n) + BigInt(2 * i + 1)),
    );
  });

  test("runs each thread's unwaited calls in order, and before its next call", async (device) => {
    for (const style of [perThread, later, batched, batchedLater]) {
      const steps = new Int32Array(200);
      const note = (thread, step) => assert.equal(steps[thread]++, step);
      const module = await load(device, { note, negate: (thread) => steps[thread] }, style);
      const out = await resultOf(device, module.kernel("unwaited"), { grid: 2, block: 100 }, "i32", 200, 25);
      assert.deepEqual(out, range(200).fill(25));
    }
  });
}

onEachDevice("hostcalls", (test) => {
  declareCalls(test);

  test("keeps calling kernels on the CPU's vector path", async (device) => {
    const module = await load(device, {});
    for (const name of module.kernelNames) assert.notEqual(module.kernel(name).info.path, "lanes", name);
  });

  test("serves every resident thread at once, and more", async (device) => {
    const { multiprocessors, maxThreadsPerMultiprocessor } = device.properties;
    const threads = 2 * multiprocessors * maxThreadsPerMultiprocessor;
    for (const twice of [defaults.twice, { batch: (items) => Float32Array.from(items).map((item) => 2 * item) }]) {
      const module = await load(device, { twice });
      const out = await resultOf(
        device,
        module.kernel("simple"),
        { totalThreads: threads, block: 256 },
        "f32",
        threads,
        threads,
      );
      assert.ok(out.every((value, i) => value === 2 * i));
    }
  });

  test("takes turns among long messages that together are more than it will hold", async (device) => {
    const module = await load(device, { measure: (bytes) => bytes.length + bytes.at(-1) });
    const bytes = await device.upload(new Uint8Array(2 ** 20).fill(5));
    const out = await resultOf(device, module.kernel("whole"), { grid: 9, block: 32 }, "i32", 288, bytes, 2 ** 20);
    assert.deepEqual(out, range(288).fill(2 ** 20 + 5));
  });

  test("holds thousands of threads for one answer", async (device) => {
    const waiting = [];
    const batch = (items) =>
      new Promise((resolve) => {
        waiting.push({ items, resolve });
        if (waiting.reduce((sum, { items }) => sum + items.length, 0) < 16_384) return;
        for (const { items, resolve } of waiting) resolve(Array.from(items, (item) => 2 * item));
      });
    const module = await load(device, { twice: { batch } });
    const out = await resultOf(device, module.kernel("simple"), { grid: 64, block: 256 }, "f32", 16_384, 16_384);
    assert.ok(out.every((value, i) => value === 2 * i));
  });

  test("names a missing or malformed handler when compiling", async (device) => {
    const few = "HIPTS_HOSTCALL(alpha, int()); HIPTS_HOSTCALL_NOWAIT(toString, void());";
    await assert.rejects(device.compile(few, { hostcalls: { alfa() {} } }), {
      kind: "not-found",
      message: /for alpha, toString.*alfa/,
    });
    await assert.rejects(
      device.compile(few, { hostcalls: { alpha: 3, toString() {} } }),
      /hostcalls.alpha: expected a function/,
    );
    await assert.rejects(device.compile(few, { stdout: "out.txt" }), /stdout: expected a Writable/);
    await assert.rejects(device.compile("HIPTS_HOSTCALL_NOWAIT(alpha, int());"), {
      kind: "compile",
      message: /has no result/,
    });
  });
});

onEachDevice("hostcalls through a single slot", declareCalls, { hostcallSlots: 1 });

describe("hostcalls lane by lane, in warps of 64", needsCpu, () => {
  declareCalls((name, body) =>
    it(name, async () => {
      const device = await openDevice("cpu", { laneByLane: true, warpSize: 64 });
      await body(device).finally(() => device.dispose());
    }),
  );
});
