// Random programs, whose races the checker must find exactly when a plain model of the rules does.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import fc from "fast-check";
import { openDevice } from "hipts";
import { needsCpu } from "../support/devices.js";

// Each thread follows a table of steps. A step is an action, a size and an offset, for each thread of the grid.
const source = `
template <class Word> __device__ void act(int action, char* place, unsigned value, unsigned& sum) {
  if (action == 1) sum += *(Word*)place;
  if (action == 2) *(Word*)place = value;
}
template <bool isShared, bool syncsWarps> __device__ void follow(const int* table, const int* syncs, int steps, char* global, unsigned* sums) {
  __shared__ __align__(16) char shared[256];
  for (int i = threadIdx.x; isShared && i < 256; i += blockDim.x) shared[i] = 0;
  __syncthreads();
  const int self = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int step = 0; step < steps; step++) {
    const int entry = table[step * gridDim.x * blockDim.x + self], action = entry >> 16, size = entry >> 8 & 255;
    char* place = (isShared ? shared : global) + (entry & 255);
    const unsigned value = 0x01010101u * (entry >> 20 & 255);
    if ((action & 3) == 3) atomicAdd((unsigned*)place, 0x80808080u);
    else if (size == 1) act<unsigned char>(action & 3, place, value, sum);
    else act<unsigned>(action & 3, place, value, sum);
    const unsigned sync = syncs[step];
    if (sync == 1) __syncthreads();
    else if (syncsWarps && sync > 1 && sync >> threadIdx.x % 32 & 1) __syncwarp(sync);
  }
  sums[self] += sum + 1;
}
#define KERNEL(name, ...) __global__ void name(const int* t, const int* m, int n, char* g, unsigned* s) { follow<__VA_ARGS__>(t, m, n, g, s); }
KERNEL(inGlobal, false, false) KERNEL(inShared, true, false) KERNEL(inGlobalByWarps, false, true) KERNEL(inSharedByWarps, true, true)
__global__ void touch(int* data, int first, int count, int writes, int* sink) {
  if (threadIdx.x >= count) return;
  if (writes) data[first + threadIdx.x] = writes;
  else if (data[first + threadIdx.x] == -1) *sink = 1;
}
`;

const [blocks, threads] = [8, 64];
const [read, write, atomic] = [1, 2, 3];
const barrier = 1;

/** Few threads and few places, so that accesses meet. Places lie on both sides of a line's end. */
const access = fc.record({
  block: fc.constantFrom(0, 0, 0, 0, 5),
  rank: fc.constantFrom(0, 1, 2, 3, 33),
  action: fc.constantFrom(read, read, read, read, write, atomic, atomic),
  size: fc.constantFrom(1, 4),
  offset: fc.constantFrom(0, 1, 60, 64, 65),
});
const steps = fc.array(
  fc.record({ accesses: fc.array(access, { maxLength: 3 }), sync: fc.constantFrom(0, barrier, -1, 3, 5, 6, 14) }),
  { minLength: 1, maxLength: 5 },
);

/** The accesses that are made, each with a vector clock of its thread. */
function eventsOf(program, syncsWarps) {
  const clocks = Array.from({ length: threads }, () => new Array(threads).fill(0));
  return program.flatMap(({ accesses, sync }, step) => {
    for (const [rank, clock] of clocks.entries()) clock[rank] = step + 1;
    const byThread = new Map(accesses.map((each) => [each.block * threads + each.rank, each]));
    const events = Array.from(byThread.values(), (each) => {
      const size = each.action === atomic ? 4 : each.size;
      return { ...each, step, size, offset: each.offset & -size, clock: [...clocks[each.rank]] };
    });
    const groupOf = (rank) => (sync === barrier ? 1 : syncsWarps && (sync >> (rank % 32)) & 1 ? 1 + (rank >> 5) : 0);
    for (const group of [1, 2]) {
      const members = clocks.filter((_, rank) => groupOf(rank) === group);
      const joined = clocks.map((_, rank) => Math.max(...members.map((clock) => clock[rank])));
      for (const clock of members) clock.splice(0, threads, ...joined);
    }
    return events;
  });
}

function race(a, b, isShared) {
  if (a.offset >= b.offset + b.size || b.offset >= a.offset + a.size) return false;
  if (a.action === b.action && a.action !== write) return false;
  if (a.block !== b.block) return !isShared;
  return b.clock[a.rank] <= a.step && a.clock[b.rank] <= b.step;
}

const kindsOf = (promise) =>
  promise.then(
    () => [],
    (error) => error.reports?.map(({ kind }) => kind) ?? Promise.reject(error),
  );

describe("the checker, beside a model", needsCpu, () => {
  let device;
  let module;
  before(async () => {
    device = await openDevice("cpu", { check: true });
    module = await device.compile(source);
  });
  after(() => device.dispose());

  it("finds a race within a launch exactly when there is one", async () => {
    const verdicts = { racy: 0, clean: 0 };
    const property = fc.asyncProperty(steps, fc.boolean(), fc.boolean(), async (program, isShared, syncsWarps) => {
      const events = eventsOf(program, syncsWarps);
      const table = new Int32Array(program.length * blocks * threads);
      // Each write has a value of its own, since threads that write the same do not race.
      for (const [index, { step, block, rank, action, size, offset }] of events.entries()) {
        table[(step * blocks + block) * threads + rank] = ((index + 1) << 20) | (action << 16) | (size << 8) | offset;
      }
      const buffers = await Promise.all(
        [table, Int32Array.from(program, ({ sync }) => sync)].map((data) => device.upload(data)),
      );
      const [memory, sums] = [device.alloc("u8", 256), device.alloc("u32", blocks * threads)];
      const kernel = module.kernel(`in${isShared ? "Shared" : "Global"}${syncsWarps ? "ByWarps" : ""}`);
      kernel.launch({ grid: blocks, block: threads }, ...buffers, program.length, memory, sums);
      const kinds = await kindsOf(device.synchronize());
      const isRacy = events.some((a, index) => events.slice(0, index).some((b) => race(a, b, isShared)));
      verdicts[isRacy ? "racy" : "clean"]++;
      assert.deepEqual(new Set(kinds), new Set(isRacy ? ["race"] : []));
      for (const buffer of [...buffers, memory, sums]) buffer.dispose();
    });
    await fc.assert(property, { seed: 19, numRuns: Number(process.env.HIPTS_TEST_RUNS ?? 400) });
    assert.ok(verdicts.racy > 50 && verdicts.clean > 50, JSON.stringify(verdicts));
  });

  it("finds a race between streams exactly when no event or wait orders them, however early each ran", async () => {
    const stream = fc.integer({ min: 0, max: 2 });
    const command = fc.oneof(
      {
        weight: 4,
        arbitrary: fc.record({
          stream,
          use: fc.constantFrom("read", "read", "write", "fill", "copy"),
          first: fc.constantFrom(0, 10, 20),
        }),
      },
      { weight: 3, arbitrary: fc.record({ stream, follows: stream }) },
      { weight: 1, arbitrary: fc.record({ stream, isAwaited: fc.constant(true) }) },
      { weight: 1, arbitrary: fc.constant({ pauses: true }) },
    );
    const verdicts = { racy: 0, clean: 0 };
    const property = fc.asyncProperty(fc.array(command, { minLength: 2, maxLength: 9 }), async (program) => {
      const streams = [0, 1, 2].map(() => device.createStream({ autoOrder: false }));
      const [data, ...sinks] = [32, 12, 12, 12].map((length) => device.alloc("i32", length));
      const known = streams.map(() => new Set());
      const uses = [];
      const kinds = [];
      let isRacy = false;
      for (const each of program) {
        const own = streams[each.stream];
        if (each.pauses) await new Promise((resolve) => setTimeout(resolve, 1));
        else if (each.isAwaited) {
          kinds.push(...(await kindsOf(own.synchronize())));
          for (const set of known) for (const use of known[each.stream]) set.add(use);
        } else if ("follows" in each) {
          own.waitEvent(streams[each.follows].record());
          for (const use of known[each.follows]) known[each.stream].add(use);
        } else {
          const use = { first: each.first, writes: each.use === "write" || each.use === "fill" };
          const part = data.subarray(each.first, each.first + 12);
          if (each.use === "fill") part.fill(1, { stream: own });
          else if (each.use === "copy") part.copyTo(sinks[each.stream], { stream: own });
          else
            module
              .kernel("touch")
              .launch(
                { grid: 1, block: 32, stream: own },
                data,
                each.first,
                12,
                Number(use.writes),
                sinks[each.stream],
              );
          const conflicts = (other) => Math.abs(other.first - use.first) < 12 && (other.writes || use.writes);
          isRacy ||= uses.some((other) => conflicts(other) && !known[each.stream].has(other));
          uses.push(use);
          known[each.stream].add(use);
        }
      }
      for (
        let found = await kindsOf(device.synchronize());
        found.length > 0;
        found = await kindsOf(device.synchronize())
      )
        kinds.push(...found);
      verdicts[isRacy ? "racy" : "clean"]++;
      assert.deepEqual(new Set(kinds), new Set(isRacy ? ["stream-race"] : []));
      for (const each of [...streams, data, ...sinks]) each.dispose();
    });
    await fc.assert(property, { seed: 19, numRuns: Number(process.env.HIPTS_TEST_RUNS ?? 200) });
    assert.ok(verdicts.racy > 30 && verdicts.clean > 30, JSON.stringify(verdicts));
  });
});
