// A trial that runs vector code must pass only launches that have no fault, and leave the same memory as scalar code.
import assert from "node:assert/strict";
import { Writable } from "node:stream";
import { after, before, describe, it, mock } from "node:test";
import fc from "fast-check";
import { openDevice } from "hipts";
import { threadsWorthWaitingFor, VectorTrials } from "#internal/checker/vector-trials.js";
import { needsCpu } from "../support/devices.js";

const source = `
#include <cassert>
template <class Word> __device__ void act(int action, char* place, unsigned value, unsigned& sum) {
  if (action == 1) sum = 3 * sum + *(Word*)place;
  if (action == 2) *(Word*)place = value;
}
// Each step has an action, a size and a way to synchronise, and then an offset for each thread, or -1.
template <bool isShared, bool syncsWarps> __device__ void follow(const int* table, int steps, char* global, unsigned* sums) {
  __shared__ __align__(16) char shared[1024];
  for (int i = threadIdx.x; isShared && i < 1024; i += blockDim.x) shared[i] = 0;
  __syncthreads();
  const int self = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int step = 0; step < steps; step++, table += 3 + gridDim.x * blockDim.x) {
    const int action = table[0], size = table[1], sync = table[2], offset = table[3 + self];
    char* place = (isShared ? shared : global) + offset;
    if (offset < 0);
    else if (action == 3) atomicAdd((unsigned*)place, 0x01010101u);
    else if (size == 1) act<unsigned char>(action, place, 1 + self + 96 * step, sum);
    else act<unsigned>(action, place, 0x01010101u * (1 + self + 96 * step), sum);
    if (sync == 1) __syncthreads();
    if (syncsWarps && sync == 2) __syncwarp();
  }
  sums[self] = sum;
}
#define KERNEL(name, ...) __global__ void name(const int* t, int n, char* g, unsigned* s) { follow<__VA_ARGS__>(t, n, g, s); }
KERNEL(inGlobal, false, false) KERNEL(inShared, true, false) KERNEL(inSharedByWarps, true, true)

struct Triple { int a, b, c; };
__global__ void faulty(int* data, int fault) {
  __shared__ int shared[64];
  __shared__ Triple from[64], to[64];
  const int t = threadIdx.x;
  int local[20];
  _Pragma("nounroll") for (int i = 0; i < 20; i++) local[i] = i + t;
  data[t] += local[(data[t] + t) % 20 + (fault == 1 && t == 19)];
  if (fault != 2 || t != 40) shared[t] = data[t + (fault == 3)];
  from[t].a = from[t].b = t;
  if (fault != 4) from[t].c = 1;
  to[t] = from[t];
  if (fault == 5 && t >= 32) __syncthreads_count(t);
  else if (fault != 6 || t < 32) __syncthreads();
  int sum = shared[63 - t] + to[t].c + *(int*)((char*)&shared[t / 2] + (fault == 7));
  if (fault != 8 || t != 3) sum += __shfl_xor_sync(fault == 9 ? 0xfffffffe : 0xffffffff, sum, 1);
  assert(fault != 10);
  if (fault == 11 && t == 0) printf("once\\n");
  if (fault == 12) shared[t] = 0;
  data[t] = sum;
}`;

describe("trials as vector code", needsCpu, () => {
  let device;
  let module;
  const printed = [];
  let usesVectors;
  let vectorPasses = 0;
  before(async () => {
    const stdout = new Writable({ write: (text, _, done) => done(void printed.push(String(text))) });
    device = await openDevice("cpu", { check: true });
    module = await device.compile(source, { stdout });
    const { codeFor } = VectorTrials.prototype;
    mock.method(VectorTrials.prototype, "codeFor", function (_, block) {
      return usesVectors ? codeFor.call(this, [threadsWorthWaitingFor, 1, 1], block) : 0;
    });
    mock.method(VectorTrials.prototype, "notePassedTrial", (_, ranVectorCode) => {
      vectorPasses += Number(ranVectorCode);
    });
  });
  after(() => device.dispose());

  /** Launches without vector code and then with it, and gives the outcome, which must be the same. */
  async function outcomeOf(name, shape, makeArguments) {
    const outcomes = [];
    for (usesVectors of [false, true]) {
      const args = await makeArguments();
      const buffers = args.filter((each) => each.dispose);
      module.kernel(name).launch(shape, ...args);
      const outcome = await device.synchronize().then(
        async () => ({ kinds: [], memory: await Promise.all(buffers.map((buffer) => buffer.read())) }),
        (error) => ({ kinds: error.reports?.map(({ kind }) => kind) ?? [error.kind] }),
      );
      outcomes.push(outcome);
      for (const buffer of buffers) buffer.dispose();
    }
    assert.deepEqual(outcomes[1], outcomes[0]);
    return outcomes[0];
  }

  /** A kernel whose trials keep failing goes without for some launches. Passing again makes it forget that. */
  async function untilVectorsPass(launch) {
    const earlier = vectorPasses;
    for (let tries = 0; vectorPasses === earlier; tries++) {
      assert.ok(tries < 4, "a launch with no fault passes its trial as vector code");
      await launch();
    }
  }

  it("gives the same verdicts and results on random programs", async () => {
    const [blocks, threads] = [2, 48];
    const step = fc.record({
      action: fc.constantFrom(1, 1, 1, 2, 2, 3),
      size: fc.constantFrom(4, 4, 4, 1),
      sync: fc.constantFrom(0, 0, 1, 1, 2),
      lanes: fc.constantFrom(-1, -1, 0xffff, 0x0ff0, 0x55555555, 4),
      blocks: fc.constantFrom(1, 1, 2),
      pattern: fc.constantFrom("own", "own", "own", "own", "next", "partner", "half", "same"),
    });
    const placeOf = (pattern, self) =>
      ({ own: self, next: self + 1, partner: self ^ 1, half: self >> 1, same: 2 })[pattern];
    const kernels = fc.constantFrom("inGlobal", "inShared", "inSharedByWarps");
    const run = (name, program) => {
      const table = program.flatMap(({ action, sync, lanes, pattern, ...rest }) => {
        const size = action === 3 ? 4 : rest.size;
        const isOn = (self) => self < rest.blocks * threads && (lanes >> ((self % threads) % 32)) & 1;
        const offsetOf = (_, self) => (isOn(self) ? size * placeOf(pattern, self) : -1);
        return [action, size, sync, ...Array.from({ length: blocks * threads }, offsetOf)];
      });
      return outcomeOf(name, { grid: blocks, block: threads }, async () => [
        ...[await device.upload(Int32Array.from([...table, 0])), program.length],
        ...[device.alloc("u8", 1024), device.alloc("u32", blocks * threads)],
      ]);
    };
    const verdicts = { racy: 0, clean: 0, passedAsVectors: 0 };
    const property = fc.asyncProperty(
      kernels,
      fc.array(step, { minLength: 2, maxLength: 4 }),
      async (name, program) => {
        const earlier = vectorPasses;
        const { kinds } = await run(name, program);
        verdicts[kinds.length > 0 ? "racy" : "clean"]++;
        if (vectorPasses > earlier) verdicts.passedAsVectors++;
        else await untilVectorsPass(() => run(name, []));
      },
    );
    await fc.assert(property, { seed: 19, numRuns: Number(process.env.HIPTS_TEST_RUNS ?? 300) });
    assert.ok(verdicts.racy > 50 && verdicts.passedAsVectors > 0.8 * verdicts.clean, JSON.stringify(verdicts));
  });

  it("gives up at each kind of fault, which scalar code then reports", async () => {
    const run = (fault) => outcomeOf("faulty", { grid: 1, block: 64 }, () => [device.alloc("i32", 64), fault]);
    const found = [];
    for (let fault = 1; fault <= 12; fault++) {
      await untilVectorsPass(() => run(0));
      const earlier = vectorPasses;
      found.push((await run(fault)).kinds[0]);
      assert.equal(vectorPasses, earlier);
    }
    const expected =
      "out-of-bounds uninitialized race uninitialized barrier race misaligned warp-mask warp-mask assert";
    assert.deepEqual(found, [...expected.split(" "), undefined, "race"]);
    assert.equal(printed.join(""), "once\n".repeat(2));
  });
});
