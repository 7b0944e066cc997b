// Kernels of any length, as code generators write them, with the results that they must give.
//
// Each of a block's threads has four unsigned registers, `a` to `d`. A shape gives line `i` of the kernel as text, and
// as a function that does the same to `thread`. That function also gets every thread's `a` from before the line.

export const threads = 64;
export const input = Array.from({ length: threads }, (_, index) => index % 9);

const register = (i) => "abcd"[i % 4];

export const shapes = {
  /** Each line is a branch that lanes take differently. */
  branches: {
    text: (i) => `if (in[(t + ${i}) % 64] > ${i % 7}) a += in[(t * 3 + ${i}) % 64] * ${i % 5}; else a ^= ${i};`,
    run(i, thread) {
      const { t, a } = thread;
      thread.a = input[(t + i) % 64] > i % 7 ? (a + input[(t * 3 + i) % 64] * (i % 5)) | 0 : a ^ i;
    },
  },
  /** Straight-line code, as in an unrolled hash. */
  arithmetic: {
    text: (i) =>
      `${register(i)} = ${register(i)} * ${2 * i + 3} + (${register(i + 1)} ^ ${register(i + 2)} >> ${(i % 13) + 1});`,
    run(i, thread) {
      const [own, next, third] = [0, 1, 2].map((ahead) => thread[register(i + ahead)]);
      thread[register(i)] = (Math.imul(own, 2 * i + 3) + (next ^ (third >>> ((i % 13) + 1)))) | 0;
    },
  },
  /** Threads pass values round the block, with a barrier in each line. */
  barriers: {
    text: (i) => `box[${i % 2}][t] = a; __syncthreads(); a = a * 3 + b + box[${i % 2}][(t + ${i}) % 64];`,
    run(i, thread, before) {
      thread.a = (Math.imul(thread.a, 3) + thread.b + before[(thread.t + i) % 64]) | 0;
    },
  },
  /** Each line is a loop that lanes leave at different times. */
  loops: {
    text: (i) => `for (int j = 0; j < in[(t + ${i}) % 64]; j++) a = a * 3 + j + ${i};`,
    run(i, thread) {
      for (let j = 0; j < input[(thread.t + i) % 64]; j++) thread.a = (Math.imul(thread.a, 3) + j + i) | 0;
    },
  },
};

/** The kernel `lengthy(in, out)`, whose lines run `rounds` times, and what it writes for each thread. */
export function longKernel(shape, lines, rounds = 1) {
  const body = Array.from({ length: lines }, (_, i) => `  ${shape.text(i)}`).join("\n");
  const source = `__global__ void lengthy(const int* in, unsigned* out) {
  __shared__ unsigned box[2][64];
  const int t = threadIdx.x;
  unsigned a = in[t], b = a + 1, c = a * 3, d = t;
${rounds > 1 ? `  for (int round = 0; round < in[${rounds}]; round++) {\n${body}\n  }` : body}
  out[t] = a ^ b ^ c ^ d;
}`;
  const state = input.map((a, t) => ({ t, a, b: a + 1, c: a * 3, d: t }));
  for (let step = 0; step < rounds * lines; step++) {
    const before = state.map(({ a }) => a);
    for (const thread of state) shape.run(step % lines, thread, before);
  }
  return { source, expected: state.map(({ a, b, c, d }) => (a ^ b ^ c ^ d) >>> 0) };
}
