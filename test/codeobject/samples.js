// Real binaries, made by clang and NVRTC when a test asks.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { needsProgram } from "../support/compilers.js";

export const needsLlvm = needsProgram("clang-19", "ld.lld-19", "llvm-readelf-19", "clang-offload-bundler-19");

const folder = mkdtempSync(join(tmpdir(), "hipts-samples-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const prelude = `
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
`;

export const sampleSource = `
struct Particle { float mass; Particle* next; unsigned kind : 3; };
__device__ int counter = 1;
__constant__ float table[100];
namespace physics {
__global__ void __launch_bounds__(256) step(Particle first, const float* forces, int index, float* out) {
  __shared__ volatile float tile[300];
  volatile float local[50];
  tile[index] = local[index] = forces[index] * table[counter];
  *out = tile[index + 1] + local[index + 2] + first.mass;
}
}
extern "C" __global__ void idle() {}
`;

export function run(program, ...args) {
  return promisify(execFile)(program, args, { cwd: folder, maxBuffer: 2 ** 26 });
}

export function save(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** Compiles HIP with clang alone, into the file `name`. */
export async function buildHip(name, flags, { source = sampleSource, clang = "clang-19" } = {}) {
  const input = save(`${name}.hip`, prelude + source);
  const { stderr } = await run(clang, "-x", "hip", "-nogpuinc", "-nogpulib", "-O2", ...flags, input, "-o", name);
  return { path: join(folder, name), bytes: readFileSync(join(folder, name)), stderr };
}

export function buildCodeObject(name, architecture, flags = [], options = {}) {
  return buildHip(
    name,
    [`--offload-arch=${architecture}`, "--cuda-device-only", "--no-gpu-bundle-output", ...flags],
    options,
  );
}

export function buildBundle(name, flags = [], options = {}) {
  return buildHip(name, ["--offload-arch=gfx90a", "--offload-arch=gfx1100", "--cuda-device-only", ...flags], options);
}

/** A fat binary of `{ kind, bytes, lz4 }` entries, where kind 1 is PTX and 2 a cubin. */
export function fatBinaryOf(entries) {
  const packed = entries.map(({ kind, bytes, lz4 }) => {
    const payload = lz4 ?? bytes;
    const header = Buffer.alloc(64);
    header.writeUInt16LE(kind, 0);
    header.writeUInt32LE(header.length, 4);
    header.writeUInt32LE(payload.length, 8);
    header.writeUInt32LE(lz4 ? payload.length : 0, 16);
    header.writeUInt32LE(lz4 ? 0x2000 : 0, 40);
    header.writeUInt32LE(lz4 ? bytes.length : 0, 56);
    return Buffer.concat([header, payload]);
  });
  const header = Buffer.from("50ed55ba010010000000000000000000", "hex");
  header.writeUInt32LE(Buffer.concat(packed).length, 8);
  return Buffer.concat([header, ...packed]);
}
