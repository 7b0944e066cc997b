// The occupancy calculation against NVIDIA's own calculator and against clang's remarks for AMD.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { describe, it } from "node:test";
import { multiprocessorOf } from "#internal/codeobject/occupancy-table.js";
import { bestBlockSize, bestBlockSizeOn, occupancy, occupancyOn } from "#internal/runtime/launch/occupancy.js";
import { build, clang, cudaInclude, needsClang, needsCudaHeaders } from "./native.js";

const kernel = (registers, staticSharedBytes = 0) => ({ maxThreadsPerBlock: 1024, registers, staticSharedBytes });

const calculator = `
#include <cuda_occupancy.h>
#include <iostream>
int main() {
  cudaOccDeviceProp device;
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;
  device.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = 32;
  device.sharedMemPerBlock = 48 * 1024;
  device.numSms = kernel.numBlockBarriers = 1;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  int threads, grid, best;
  size_t dynamicBytes;
  while (std::cin >> device.computeMajor >> device.computeMinor >> device.maxThreadsPerMultiprocessor >>
         device.sharedMemPerMultiprocessor >> device.sharedMemPerBlockOptin >> device.reservedSharedMemPerBlock >>
         kernel.numRegs >> kernel.sharedSizeBytes >> threads >> dynamicBytes) {
    kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin - kernel.sharedSizeBytes;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, dynamicBytes)) return 1;
    if (cudaOccMaxPotentialOccupancyBlockSize(&grid, &best, &device, &kernel, &state, dynamicBytes)) return 1;
    std::cout << result.activeBlocksPerMultiprocessor << ' ' << best << ' ' << result.limitingFactors << '\\n';
  }
}`;

function* nvidiaCases() {
  for (const capability of [70, 75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121]) {
    for (const registers of [0, 16, 33, 40, 65, 72, 129, 168, 255]) {
      for (const threads of [1, 32, 33, 96, 160, 256, 700, 1024]) {
        for (const [fixed, dynamic] of [
          [0, 0],
          [100, 6200],
          [49152, 1],
          [0, 101376],
          [4, 232448],
        ]) {
          yield {
            capability,
            unit: multiprocessorOf(`sm_${capability}`),
            info: kernel(registers, fixed),
            threads,
            dynamic,
          };
        }
      }
    }
  }
}

describe("occupancy", () => {
  it("agrees with cuda_occupancy.h", needsCudaHeaders, () => {
    const cases = [...nvidiaCases()];
    const input = cases.flatMap(({ capability, unit, info, threads, dynamic }) => [
      ...[Math.floor(capability / 10), capability % 10, unit.maxWarps * 32],
      ...[unit.sharedBytes, unit.maxSharedBytesPerBlock, unit.reservedSharedBytes],
      ...[info.registers, info.staticSharedBytes, threads, dynamic],
    ]);
    const program = build("calculator", calculator, ["-isystem", cudaInclude, "-lstdc++"]);
    const answers = execFileSync(program, { input: input.join(" "), encoding: "utf8" }).split("\n");
    const factorBits = { warps: 1, registers: 2, sharedMemory: 4, blocks: 8 };
    for (const [index, { capability, unit, info, threads, dynamic }] of cases.entries()) {
      const [blocks, best, factors] = answers[index].split(" ").map(Number);
      const { activeBlocks, limitedBy } = occupancyOn(unit, info, threads, dynamic);
      assert.deepEqual(
        [activeBlocks, bestBlockSizeOn(unit, info, dynamic), (factors & factorBits[limitedBy]) !== 0],
        [blocks, best, true],
        JSON.stringify({ capability, info, threads, dynamic }),
      );
    }
  });

  const amdTargets = ["gfx906", "gfx908", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1102", "gfx1201"];
  for (const [architecture, warpSize] of [...amdTargets.map((target) => [target]), ["gfx1100", 64]]) {
    it(`agrees with clang's remark for ${architecture}${warpSize ? " in waves of 64" : ""}`, needsClang, () => {
      const unit = multiprocessorOf(architecture, warpSize);
      // One wave for each SIMD, so that whole blocks round nothing away.
      const threads = unit.warpSize * unit.simds;
      const uses = [3, 24, 40, 64, 84, 100, 129, 200, 255].map((last) => [`v${last}`, 1]);
      uses.push(["s75", 1], ["s85", 1], ["s99", 1], ["v3", 16384], ["v3", 20480], ["v3", 65536]);
      const source = uses.map(
        ([register, sharedBytes], index) => `
        __attribute__((reqd_work_group_size(${threads}, 1, 1))) kernel void k${index}() {
          local volatile char shared[${sharedBytes}];
          shared[__builtin_amdgcn_workitem_id_x()] = 1;
          __asm__ volatile("" ::: "${register}");
        }`,
      );
      const flags = `-x cl - -S -o - -O1 --target=amdgcn-amd-amdhsa -nogpulib -Rpass-analysis=kernel-resource-usage`;
      const args = [...flags.split(" "), `-mcpu=${architecture}`, ...(warpSize ? ["-mwavefrontsize64"] : [])];
      const { stderr } = spawnSync(clang, args, { input: source.join("\n"), encoding: "utf8" });
      const remarks = stderr.split("Function Name:").slice(1);
      assert.equal(remarks.length, uses.length, stderr);
      for (const remark of remarks) {
        const read = (label) => Number(new RegExp(`${label}[^:]*: (\\d+)`).exec(remark)[1]);
        const info = { ...kernel(read("VGPRs"), read("LDS Size")), scalarRegisters: read("SGPRs") };
        assert.equal(occupancyOn(unit, info, threads, 0).activeWarps / unit.simds, read("Occupancy"), remark);
      }
    });
  }

  it("names scalar registers as the limit on AMD", () => {
    const result = occupancyOn(multiprocessorOf("gfx90a:xnack-"), { ...kernel(8), scalarRegisters: 104 }, 256, 0);
    assert.deepEqual(result, { activeBlocks: 7, activeWarps: 28, limitedBy: "scalarRegisters" });
  });

  it("takes the CPU device's limits from its properties", () => {
    const cpu = {
      kind: "cpu",
      architecture: "x64",
      warpSize: 32,
      maxThreadsPerMultiprocessor: 8192,
      maxBlocksPerMultiprocessor: 64,
      sharedBytesPerMultiprocessor: 1 << 20,
      maxSharedBytesPerBlock: 1 << 17,
    };
    assert.deepEqual(occupancy(cpu, kernel(0), 64, 0), { activeBlocks: 64, activeWarps: 128, limitedBy: "blocks" });
    assert.deepEqual(occupancy(cpu, kernel(0), 1000, 0), { activeBlocks: 8, activeWarps: 256, limitedBy: "warps" });
    assert.equal(occupancy(cpu, kernel(0), 64, 1 << 17).activeBlocks, 8);
    assert.equal(bestBlockSize(cpu, kernel(0), 0), 256);
    assert.equal(bestBlockSize(cpu, { ...kernel(0), maxThreadsPerBlock: 100 }, 0), 100);
    assert.equal(bestBlockSize(cpu, kernel(0, 1), 1 << 17), 0);
  });
});
