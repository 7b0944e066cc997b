import assert from "node:assert/strict";
import { Writable } from "node:stream";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { HipError, openDevice } from "hipts";
import { needsCpu } from "../support/devices.js";

const source = `
__global__ void fill(int* out, int n) {
  const int i = (blockIdx.y * blockDim.y + threadIdx.y) * 8 + threadIdx.x;
  if (i < n) out[i] = i;
}
__global__ void follow(int** table) { **table = 1; }
__global__ void takeTurns(int* count, int* order) {
  if (threadIdx.x % 32 == 0) order[atomicAdd(count, 1)] = blockIdx.x * 4 + threadIdx.x / 32;
}
__global__ void talkative(int* out) {
  if (threadIdx.x == 0) out[0] = 1;
  printf("%d\\n", threadIdx.x);
  if (threadIdx.x == 1) out[0] = 2;
}
__global__ void lost(const int* in, int* out) { while (in[*out] == 0) ++*out; }
__global__ void walk(char* data, int stride, int freedAt) {
  char* block = freedAt ? (char*)malloc(64) : data;
  _Pragma("nounroll") for (int step = 0; step < 4; step++) {
    if (step && step == freedAt) free(block);
    *(int*)(block + step * stride) = step;
  }
}
__global__ void countTwice(int* data, unsigned* total, int shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i]++;
  atomicAdd(total, 1);
  if (i == 60000) data[i + shift] = data[i];
}
__global__ void addByGuessing(double* total, int* largest) {
  auto* word = (unsigned long long*)total;
  for (unsigned long long guess = *word, found;; guess = found) {
    found = atomicCAS(word, guess, __double_as_longlong(__longlong_as_double(guess) + 1));
    if (found == guess) break;
  }
  if (largest[blockIdx.x % 2] < (int)threadIdx.x) atomicMax(&largest[blockIdx.x % 2], threadIdx.x);
}
__global__ void gatherThenWrite(int* data, int victim, int writer) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, place = i * 37 % 256;
  __threadfence();
  if (data[place] == 0) __syncthreads();
  if (i == writer) data[victim] = 1;
}
__global__ void fetchVector(float* out, int first) {
  __shared__ float tile[4][16];
  float row[6];
  tile[threadIdx.x / 16][threadIdx.x % 16] = 1;
  __syncthreads();
  reinterpret_cast<float4*>(&row[1])[0] = reinterpret_cast<float4*>(&tile[1][first])[0];
  memcpy(row, &tile[0][1], 16);
  out[threadIdx.x] = row[4];
}
struct Pair { int first, second; };
__global__ void halfCopied(int* out) {
  __shared__ Pair from, to;
  from.first = 1;
  to = from;
  *out = to.first + to.second;
}
__global__ void sample(hipTextureObject_t bytes, int* out) { atomicAdd(out, tex1Dfetch<unsigned char>(bytes, threadIdx.x)); }
`;

async function checked(t, check = true) {
  const device = await openDevice("cpu", { check });
  t.after(() => device.dispose());
  const stdout = new Writable({ write: (_chunk, _encoding, done) => done() });
  const module = await device.compile(source, { stdout });
  return { device, launch: (name, ...rest) => module.kernel(name).launch(...rest) };
}

async function reportsOf(promise) {
  const error = await promise.then(assert.fail, (thrown) => thrown);
  assert.ok(error instanceof HipError && error.kind === "check", error);
  return error.reports;
}

const one = { grid: 1, block: 1 };

describe("a checked device", needsCpu, () => {
  it("holds a vector that is cast from a shared array to the vector's alignment", async (t) => {
    const { device, launch } = await checked(t);
    const fetchAt = (first) => {
      launch("fetchVector", { grid: 1, block: 64 }, device.alloc("f32", 64), first);
      return device.synchronize();
    };
    await fetchAt(4);
    const [{ kind, object }] = await reportsOf(fetchAt(2));
    assert.deepEqual([kind, object.name, object.offset], ["misaligned", "tile", 72]);
  });

  it("remembers which thread gathered each element, however they are scattered", async (t) => {
    const { device, launch } = await checked(t);
    const writeWhatWasReadBy = (reader) => {
      launch("gatherThenWrite", { grid: 8, block: 32 }, device.alloc("i32", 256), (reader * 37) % 256, 255);
      return device.synchronize();
    };
    await writeWhatWasReadBy(230);
    for (const reader of [0, 70, 223]) {
      const [{ other }] = await reportsOf(writeWhatWasReadBy(reader));
      assert.deepEqual([other.block[0], other.thread[0]], [reader >> 5, reader % 32]);
    }
  });

  it("finds nothing in correct locks, reductions, flags, grid syncs, padding, hostcalls and the heap", async (t) => {
    const names = "locks lastBlock chain gridSync tiles padding bytesAndFlags edges heapAndHost".split(" ");
    for (const seed of [0, 1, 2]) {
      const device = await openDevice("cpu", { check: { seed, leaks: true } });
      t.after(() => device.dispose());
      const hostcalls = { twice: (value) => 2 * value };
      const module = await device.compileFile(new URL("correct.hip", import.meta.url), { hostcalls });
      const results = names.map(async (name) => {
        const out = device.alloc("i32", 4096);
        module.kernel(name).launch({ grid: 12, block: 64, cooperative: name === "gridSync" }, out);
        const [result] = await out.read().finally(() => out.dispose());
        assert.equal(result, 12 * 64, name);
      });
      await Promise.all(results);
    }
  });

  it("takes the plain read before a compare-and-swap or a maximum for a guess, and not a race", async (t) => {
    const { device, launch } = await checked(t);
    const [total, largest] = [device.alloc("f64", 1), device.alloc("i32", 2)];
    launch("addByGuessing", { grid: 4, block: 64 }, total, largest);
    assert.deepEqual([...(await total.read()), ...(await largest.read())], [256, 63, 63]);
  });

  it("undoes what it ran on all cores before it runs a launch again in order", async (t) => {
    const { device, launch } = await checked(t);
    const [data, total] = [device.alloc("i32", 65536), device.alloc("u32", 1)];
    // Two blocks write the same value to one place, which is no fault, but makes their order matter.
    launch("countTwice", { grid: 256, block: 256 }, data, total, 0);
    launch("countTwice", { grid: 256, block: 256 }, data, total, -50000);
    assert.deepEqual([new Set(await data.read()), (await total.read())[0]], [new Set([2]), 2 * 65536]);
  });

  it("fails the work with reports as data and as text, and goes on working", async (t) => {
    const { device, launch } = await checked(t);
    const out = device.alloc("i32", 29);
    launch("fill", { grid: [1, 2], block: [8, 2] }, out, 32);
    const error = await out.read().catch((thrown) => thrown);
    assert.deepEqual([error.code, error.kind, error.kernel], ["hipErrorIllegalAddress", "check", "fill"]);
    assert.match(
      error.message,
      /^The checker found 1 fault\n\nout-of-bounds in fill: .* \(3 times\)\n {2}thread \(5, 1\) of block \(0, 1\)/,
    );
    const [
      {
        object: { allocatedAt, ...object },
        ...report
      },
    ] = error.reports;
    assert.deepEqual(report, {
      kind: "out-of-bounds",
      summary: "write of 4 bytes at offset 116, just past the end of a global allocation of 116 bytes",
      count: 3,
      kernel: "fill",
      action: {
        what: "write of 4 bytes",
        block: [0, 1, 0],
        thread: [5, 1, 0],
        place: { file: "source.hip", line: 4, column: 21, text: "  if (i < n) out[i] = i;" },
      },
    });
    assert.deepEqual(object, { space: "global", bytes: 116, offset: 116, isFreed: false });
    assert.equal(allocatedAt.file, fileURLToPath(import.meta.url));
    assert.match(allocatedAt.text, /device\.alloc\("i32", 29\)/);

    launch("fill", { grid: [1, 2], block: [8, 2] }, out, 29);
    assert.deepEqual(
      await out.read(),
      Int32Array.from({ length: 29 }, (_, i) => i),
    );
  });

  it("lets work that was queued before a disposal use the buffer, and no later work", async (t) => {
    const { device, launch } = await checked(t);
    const target = device.alloc("i32", 1);
    const table = await device.upload(BigUint64Array.of(BigInt(target.address)));
    launch("follow", one, table);
    target.dispose();
    launch("follow", one, table);
    const error = await device.synchronize().catch((thrown) => thrown);
    assert.deepEqual([error.reports[0].kind, error.reports[0].count, error.others], ["use-after-free", 1, undefined]);
    assert.match(error.reports[0].object.freedAt.text, /target\.dispose/);
  });

  it("finds a fault at an access that was right many times before", async (t) => {
    const { device, launch } = await checked(t);
    const data = device.alloc("u8", 27);
    const faultsOf = async (stride, freedAt) => {
      launch("walk", one, data, stride, freedAt);
      return (await reportsOf(device.synchronize())).map(({ kind, count }) => `${count} ${kind}`);
    };
    assert.deepEqual(await faultsOf(8, 0), ["1 out-of-bounds"]);
    assert.deepEqual(await faultsOf(6, 0), ["2 misaligned"]);
    assert.deepEqual(await faultsOf(4, 2), ["2 use-after-free"]);
  });

  it("orders blocks and warps by the seed alone", async (t) => {
    const orders = [];
    for (const seed of [0, 1, 1, 2]) {
      const { device, launch } = await checked(t, { seed });
      const order = device.alloc("i32", 4 * 300);
      launch("takeTurns", { grid: 300, block: 128 }, device.alloc("i32", 1), order);
      orders.push(await order.read());
    }
    const [plain, first, again, other] = orders;
    assert.deepEqual(
      plain,
      plain.map((_, index) => index),
    );
    assert.deepEqual(first, again);
    assert.deepEqual(first.toSorted(), plain);
    for (const part of [(turn) => turn >> 2, (turn) => turn % 4]) assert.notDeepEqual(first.map(part), other.map(part));
  });

  it("places a fault in OpenCL C at its line alone", async (t) => {
    const { device } = await checked(t);
    const module = await device.compile("kernel void k(global int* out) {\n out[1] = 1; }", { language: "opencl" });
    module.kernel("k").launch(one, device.alloc("i32", 1));
    await assert.rejects(device.synchronize(), { message: /at source\.cl:2\n/ });
  });

  it("finds a race between threads that print", async (t) => {
    const { device, launch } = await checked(t);
    launch("talkative", { grid: 1, block: 2 }, device.alloc("i32", 1));
    const [{ kind, action, other }] = await reportsOf(device.synchronize());
    assert.deepEqual([kind, action.thread[0], other.thread[0], other.place.line], ["race", 1, 0, 11]);
  });

  it("carries what was never written through a struct's copy", async (t) => {
    const { device, launch } = await checked(t);
    launch("halfCopied", one, device.alloc("i32", 1));
    const reports = await reportsOf(device.synchronize());
    assert.deepEqual(
      reports.map(({ kind, object }) => [kind, object.name, object.offset]),
      [["uninitialized", "to", 4]],
    );
  });

  it("ends a thread that would run on for ever out of bounds", async (t) => {
    const { device, launch } = await checked(t);
    launch("lost", one, device.alloc("i32", 4), device.alloc("i32", 1));
    assert.equal((await reportsOf(device.synchronize()))[0].kind, "out-of-bounds");
  });

  it("knows pinned, managed and registered memory to the byte, and lets textures read theirs", async (t) => {
    const { device, launch } = await checked(t);
    const buffers = [device.allocHost("i32", 5), device.allocManaged("i32", 5), device.registerHost(new Int32Array(5))];
    for (const buffer of buffers) {
      launch("fill", { grid: 1, block: 8 }, buffer, 6);
      const [{ object }] = await reportsOf(device.synchronize());
      assert.deepEqual([object.bytes, object.offset, [...buffer.array]], [20, 20, [0, 1, 2, 3, 4]]);
    }
    const out = device.alloc("i32", 1);
    launch(
      "sample",
      { grid: 1, block: 5 },
      device.createTexture(await device.upload(Uint8Array.of(1, 2, 3, 4, 5))),
      out,
    );
    assert.deepEqual(await out.read(), Int32Array.of(15));
  });

  it("copies large buffers, also to and from a device that does not check", async (t) => {
    const [{ device }, plain] = [await checked(t), await openDevice("cpu", { check: false })];
    t.after(() => plain.dispose());
    const data = Int32Array.from({ length: 1 << 20 }, (_, index) => index);
    const [there, back] = [plain.alloc("i32", data.length), device.alloc("i32", data.length)];
    (await device.upload(data)).copyTo(there);
    there.copyTo(back);
    assert.deepEqual(await back.read(), data);
  });

  it("reports leaks at disposal, on request", async () => {
    const device = await openDevice("cpu", { check: { leaks: true } });
    const kept = [1, 2].map(() => device.alloc("u8", 3));
    device.alloc("u8", 5).dispose();
    const reports = await reportsOf(device.dispose());
    assert.deepEqual(
      reports.map(({ kind, count, object }) => [kind, count, object.bytes]),
      [["leak", kept.length, 3]],
    );
  });

  it("refuses a GPU and wrong options", async () => {
    await assert.rejects(openDevice("gpu", { check: true }), /expected the CPU device, but got gpu/);
    await assert.rejects(openDevice("cpu", { check: "yes" }), /check: expected a boolean/);
    await assert.rejects(openDevice("cpu", { check: { sead: 1 } }), /one of the options seed, leaks/);
    await assert.rejects(openDevice("cpu", { check: { seed: -1 } }), /check\.seed: expected a whole number/);
  });
});
