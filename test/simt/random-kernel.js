// Writes random kernels that are valid CUDA on sm_70 and later, and whose results are the same in every run.
import { IndexingGenerator } from "./random-indexing.js";
import { Generator, inputLength } from "./random-statements.js";
import { WaitingGenerator, waitingLocals, waitingPrelude, waitingResults } from "./random-waiting.js";

export const grid = 3;
export const input = Uint32Array.from(
  { length: inputLength },
  (_, index) => Math.imul(index + 1, 0x9e3779b1) >>> (index % 29),
);
/** A kernel's arguments after its input and output: `count`, `small` and `huge`. With a count of 0 it does nothing. */
export const scalarArguments = [inputLength, 5, 0xfffffff7];

/** The output has this many rows, each with a word for every thread, and then words that all threads share. */
const outputRows = 24;
const sharedWords = 256;

export const prelude = `
typedef unsigned u32; typedef unsigned long long u64;
#ifdef HIPTS_CPU
typedef decltype(__activemask()) Mask;
// C++ leaves a shift by the width or more undefined. The CPU device promises what the other branch spells out.
__device__ u32 shiftLeft(u32 x, u32 by) { return x << by; }
__device__ u32 shiftRight(u32 x, u32 by) { return x >> by; }
#else
typedef u32 Mask;
__device__ u32 shiftLeft(u32 x, u32 by) { return by < 32 ? x << by : 0; }
__device__ u32 shiftRight(u32 x, u32 by) { return by < 32 ? x >> by : 0; }
__device__ u32 __lane_id() { u32 lane; asm("mov.u32 %0, %%laneid;" : "=r"(lane)); return lane; }
#endif
struct Triple { u32 x, y, z; };
struct Mixed { double d; short s; unsigned char c[3]; float f; };
__constant__ u32 table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
template <class Int> __device__ Int quotient(Int x, Int y) { return y ? x / y : 1; }
template <class Int> __device__ Int modulus(Int x, Int y) { return y ? x % y : 1; }
__device__ u32 folded(uint4 v) { return v.x + 3 * v.y + 5 * v.z + 7 * v.w; }
__device__ u32 twice(u32 x) { return 2 * x + 1; }
__device__ u32 mix(u32 x) { for (u32 i = 0; i < x % 3; i++) x = x * 31 + i; return x; }
__device__ u32 (*const functions[2])(u32) = {twice, mix};
__device__ Mask firstLanes(u32 count) { return count >= warpSize ? ~Mask(0) >> (8 * sizeof(Mask) - warpSize) : (Mask(1) << count) - 1; }
// The lane from which each kind of shuffle reads.
__device__ u32 withinSegment(u32 from, u32 width) { return from <= (__lane_id() | (width - 1)) ? from : __lane_id(); }
__device__ u32 xorSource(u32 step, u32 width) { return withinSegment(__lane_id() ^ step, width); }
__device__ u32 downSource(u32 step, u32 width) { return withinSegment(__lane_id() + step, width); }
__device__ u32 upSource(u32 step, u32 width) { return __lane_id() - (__lane_id() % width >= step ? step : 0); }
${waitingPrelude}`;

const blockShapes = [
  [32],
  [64],
  [96],
  [128],
  [16, 16],
  [8, 8],
  [32, 3],
  [16, 2, 3],
  [4, 4, 4],
  [1],
  [7],
  [33],
  [50],
  [10, 10],
  [3, 5, 7],
  [1, 64],
  [48, 2],
  [256],
  [32, 8],
];

/**
 * A kernel, with the block shape to launch it with and the length of its output, which must start as zeros.
 * With `waiting`, its threads also wait for each other in the ways of random-waiting.js. With `indexing`, most of
 * its statements are those of random-indexing.js.
 */
export function randomKernel(seed, { waiting = false, indexing = false } = {}) {
  const generator = new (waiting ? WaitingGenerator : indexing ? IndexingGenerator : Generator)(seed);
  const name = `${waiting ? "waiting" : "plain"}${seed}`;
  const block = generator.pick(...blockShapes);
  const isAlone = generator.style === "alone";
  const place = {
    together: true,
    mask: "~Mask(0)",
    depth: isAlone || indexing ? 2 : 3,
    exits: [],
    mayLeave: generator.hasExits,
  };
  const body = waiting ? generator.body(place) : generator.block(place, isAlone || indexing ? 3 : 6);
  const ending = `__syncthreads(); out[14 * total + g] = sums[t % 4]; ${waiting ? waitingResults : ""}`;
  const source = `
__global__ void ${name}(const u32* in, u32* out, u32 count, u32 small, u32 huge) {
  if (count == 0) return;
  __shared__ u32 s[256], sums[4], box[256];
  const u32 threads = blockDim.x * blockDim.y * blockDim.z, total = threads * gridDim.x;
  const u32 t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, g = blockIdx.x * threads + t;
  const u32 lane = __lane_id();
  const Mask lanes = firstLanes(threads - (t - lane));
  u32 a = in[g], b = g, c = 1, p = t, u = blockIdx.x + small, local[6] = {1, 2, a};
  unsigned char bytes[5] = {};
  u64 w = a;
  float f = t;
  s[t] = a;
  if (t == 0) sums[0] = sums[1] = sums[2] = sums[3] = 0;
  ${waiting ? waitingLocals : ""}
  __syncthreads();
  ${isAlone ? `if (g + small >= total) return;\n${body}` : `${body}\n${ending}`}
done:
  out[15 * total + g] = a; out[16 * total + g] = b; out[17 * total + g] = c; out[18 * total + g] = p;
  out[19 * total + g] = w >> 7; out[20 * total + g] = __float_as_uint(f);
  out[21 * total + g] = local[a % 6] + bytes[b % 5];
}`;
  const threads = grid * block.reduce((a, b) => a * b);
  const cooperative = waiting && generator.waitsForLaterBlocks;
  return { name, source, block, threads, cooperative, outputLength: outputRows * threads + sharedWords };
}
