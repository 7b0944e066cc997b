// Checks the CPU device against what random kernels gave on an NVIDIA GPU. The device's two paths share the early
// passes, so comparing them with each other cannot find a fault there.
//
// To record again, which is needed after any change to the generator:
//
//   node test/simt/recording.js write FIRST COUNT > record.cu    # COUNT waiting kernels, and half as many plain ones
//   nvcc -arch=native -w record.cu -o record && ./record > test/simt/recorded.txt
//
// The second step needs sm_80 or later, and no Node. recorded.txt holds `write 0 16`, from an H200 with CUDA 13.0.
// `node test/simt/recording.js check FILE` compares both paths with a recording of any size. Make a large one from
// many small programs, because nvcc 13.0 crashes on a few kernels. Expect two other things in it:
// - About one waiting kernel in fifty hangs on the GPU, and ends with `-Xptxas -O0`. In several of them, ptxas has moved
//   a barrier's wait for the whole warp above a store that a lane is waiting for.
// - About one kernel in three hundred differs, because nvcc fuses a product with a sum where hipts has first moved the
//   product into the two sides of a choice. Either is allowed.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { runKernels, sourceOf } from "./differential.js";
import { grid, input, randomKernel, scalarArguments } from "./random-kernel.js";

/** FNV-1a over words. The recording program has the same in C++. */
function hashOf(words) {
  const hash = words.reduce((sum, word) => Math.imul(sum ^ word, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** Tells whether a recording was made from the kernel that the generator gives now. */
function digestOf(kernel) {
  return createHash("sha256").update(`${kernel.block}${kernel.source}`).digest("hex").slice(0, 8);
}

/** A program that prints a line for each kernel: its name, its digest, and the hash of its output or what went wrong. */
function recordingProgram(kernels) {
  const rows = kernels.map((kernel) => {
    const { name, block, cooperative, outputLength } = kernel;
    return `{"${name} ${digestOf(kernel)}", (void*)${name}, dim3(${block}), ${cooperative}, ${outputLength}},`;
  });
  return `${sourceOf(kernels)}
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>
#include <unistd.h>
struct Kernel { const char* title; void* function; dim3 block; bool isCooperative; size_t outputLength; };
const std::vector<Kernel> kernels = {\n${rows.join("\n")}\n};
const u32 input[] = {${input}};

// Empty if the kernel failed or did not end.
std::vector<u32> run(const Kernel& kernel) {
  u32 *in, *out, scalars[] = {${scalarArguments}};
  std::vector<u32> words(kernel.outputLength);
  cudaMalloc(&in, sizeof input);
  cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
  cudaMalloc(&out, 4 * words.size());
  cudaMemset(out, 0, 4 * words.size());
  void* args[] = {&in, &out, scalars, scalars + 1, scalars + 2};
  if (kernel.isCooperative ? cudaLaunchCooperativeKernel(kernel.function, ${grid}, kernel.block, args)
                           : cudaLaunchKernel(kernel.function, ${grid}, kernel.block, args)) return {};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  while (cudaStreamQuery(0) == cudaErrorNotReady) if (std::chrono::steady_clock::now() > deadline) return {};
  if (cudaMemcpy(words.data(), out, 4 * words.size(), cudaMemcpyDeviceToHost)) return {};
  cudaFree(in);
  cudaFree(out);
  return words;
}

int main(int count, char** args) {
  for (size_t index = count > 1 ? std::stoi(args[1]) : 0; index < kernels.size(); index++) {
    const Kernel& kernel = kernels[index];
    const std::vector<u32> words = run(kernel);
    if (words.empty()) {
      printf("%s failed-or-hung\\n", kernel.title);
      fflush(stdout);
      // Only the end of the process stops a kernel, so a new one goes on with the next.
      return execl(args[0], args[0], std::to_string(index + 1).c_str(), nullptr);
    }
    u32 hash = 0x811c9dc5;
    for (u32 word : words) hash = (hash ^ word) * 0x01000193;
    if (run(kernel) == words && run(kernel) == words) printf("%s %08x\\n", kernel.title, hash);
    else printf("%s differs-between-runs\\n", kernel.title);
  }
}`;
}

/** The kernels of a recording, each with its `hash`. Those that hung on the GPU are left out. */
export function readRecording(file) {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines
    .filter((line) => !line.endsWith("failed-or-hung"))
    .map((line) => {
      const [, kind, seed, digest, hash] = /^(plain|waiting)(\d+) (\w+) (.+)$/.exec(line);
      const kernel = randomKernel(Number(seed), { waiting: kind === "waiting" });
      assert.equal(
        digestOf(kernel),
        digest,
        `The generator has changed. Record again, as ${import.meta.filename} says`,
      );
      return { ...kernel, hash };
    });
}

/** Describes each kernel whose output on a CPU device opened with `options` is not the recorded one. */
export async function differencesFromRecording(kernels, options) {
  const results = await runKernels(kernels, { warpSize: 32, ...options });
  return kernels.flatMap(({ name, hash }, index) => {
    const got = results[index].failure ?? hashOf(results[index].words);
    return got === hash ? [] : `${name} (${results[index].path}): ${got} for ${hash}`;
  });
}

if (process.argv[1] === import.meta.filename) {
  const [command, ...operands] = process.argv.slice(2);
  if (command === "write") {
    const [first, count] = operands.map(Number);
    const some = (length, waiting) => Array.from({ length }, (_, index) => randomKernel(first + index, { waiting }));
    console.log(recordingProgram([...some(count, true), ...some(Math.floor(count / 2), false)]));
  } else {
    const kernels = readRecording(operands[0]);
    for (let start = 0; start < kernels.length; start += 10) {
      const batch = kernels.slice(start, start + 10);
      const onEachPath = [false, true].map((laneByLane) => differencesFromRecording(batch, { laneByLane }));
      console.log(batch[0].name, ...(await Promise.all(onEachPath)));
    }
  }
}
