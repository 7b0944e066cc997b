// nvcc and hipcc, called by hand.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { includeDirectory } from "#internal/base/package.js";
import { folderWith } from "../compiler/support.js";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { commandsIn, projects } from "./support.js";

async function project(t, files = {}) {
  const folder = folderWith(t, files);
  cpSync(join(projects, "sources"), folder, { recursive: true });
  return { folder, ...(await commandsIn(folder)) };
}

describe("the drivers", { skip: needsCpu.skip || needsProgram("g++").skip }, () => {
  it("link device code across objects and archives, with no source left", async (t) => {
    const { folder, inside, outside, tryIn } = await project(t);
    await inside("nvcc -dc triple.cu kernel.cu main.cpp");
    for (const name of ["triple.cu", "kernel.cu", "api.h"]) rmSync(join(folder, name));
    await inside("nvcc -lib triple.o -o libtriple.a");
    // A thin archive, which has the name of a vendor's library but is the project's own.
    await outside("ar csrT libcuda.a kernel.o");
    await inside("nvcc main.o -L. -ltriple libcuda.a -lcublas -lcudnn -o implicit");
    assert.equal(await outside("./implicit"), "3 42\n");

    await inside("nvcc -dlink kernel.o libtriple.a -o link.o");
    await inside("g++ main.o kernel.o link.o libtriple.a -lcudart -o explicit");
    assert.equal(await outside("./explicit"), "3 42\n");
    assert.match((await tryIn("nvcc -dlink kernel.o")).stderr, /kernel.cu:3.*triple/);

    const object = readFileSync(join(folder, "triple.o"));
    writeFileSync(
      join(folder, "later.o"),
      object.fill(9, object.indexOf("HIPTSIMG") + 8, object.indexOf("HIPTSIMG") + 9),
    );
    assert.match((await tryIn("nvcc -dlink later.o")).stderr, /version 9 of hipts's format/);
  });

  it("let a build file ask the host compiler for its version, by way of a file that is only an extension", async (t) => {
    const { outside, tryIn } = await project(t);
    const { stdout } = await tryIn("nvcc .c -Xcompiler -dumpfullversion");
    assert.ok(stdout.startsWith(await outside("g++ -dumpfullversion")), stdout);
  });

  it("keep a static variable whole in relocatable code, when a kernel uses it before the host does", async (t) => {
    const { inside } = await project(t, {
      "table.cu": `#include <cstdio>
        static __constant__ int table[2];
        static __global__ void show() { printf("%d\\n", table[1]); }
        int main() {
          const int values[] = {6, 7};
          cudaMemcpyToSymbol(table, values, sizeof values);
          show<<<1, 1>>>();
          return cudaDeviceSynchronize();
        }`,
    });
    assert.equal(await inside("nvcc -rdc=true -run table.cu"), "7\n");
  });

  it("have what clang calls to multiply and divide complex numbers", async (t) => {
    const { inside } = await project(t, {
      "complex.hip": `#include <hip/hip_runtime.h>
        __global__ void show(float _Complex a, float _Complex b) { printf("%g %g\\n", __real__(a * b), __imag__(a / b)); }
        int main() { show<<<1, 1>>>({11, 2}, {1, 2}); return hipDeviceSynchronize(); }`,
    });
    await inside("hipcc complex.hip");
    assert.equal(await inside("./a.out"), "7 -4\n");
  });

  it("compile every header of their own vendor's", async (t) => {
    const compat = join(includeDirectory, "compat");
    const headers = readdirSync(compat, { recursive: true }).filter(
      (name) => name.includes(".") && !readFileSync(join(compat, name), "utf8").includes("#error"),
    );
    const including = (isOfHip) =>
      headers.flatMap((name) => (/^(hip|roc)/.test(name) === isOfHip ? `#include <${name}>\n` : [])).join("");
    const { inside } = await project(t, { "all.cu": including(false), "all.hip": including(true) });
    for (const command of ["nvcc -c all.cu", "hipcc -c all.hip"]) await assert.doesNotReject(inside(command));
  });

  it("give hipcc the headers that libraries include by AMD's internal names", async (t) => {
    const { inside } = await project(t, {
      "internal.hip": `#include <hip/amd_detail/amd_hip_runtime.h>
        #include <hip/amd_detail/amd_hip_fp16.h>
        __global__ void add(float* sum) { unsafeAtomicAdd(sum, __half2float(__half(2))); }`,
    });
    await assert.doesNotReject(inside("hipcc -c internal.hip"));
  });

  it("give hipcc's vectors AMD's constructors", async (t) => {
    const { inside } = await project(t, {
      "vectors.hip": `#include <hip/hip_runtime.h>
        #include <cstdio>
        __managed__ float4 result;
        __global__ void fill(int last) {
          __shared__ float4 staged;
          staged = {1, 2.0, 3u, last};
          result = staged + static_cast<float4>(10);
        }
        int main() {
          fill<<<1, 1>>>(4);
          hipDeviceSynchronize();
          constexpr int2 pair(5, 6), same{7}, zero{};
          printf("%g %g %d %d %d\\n", result.x, result.w, pair.y, same.y, zero.y);
        }`,
    });
    await inside("hipcc vectors.hip");
    assert.equal(await inside("./a.out"), "11 14 6 7 0\n");
  });

  it("refuse AMD's assembly only if a kernel comes to it", async (t) => {
    const { inside, tryIn } = await project(t, {
      "load.h": `#define LOAD(name, kind) \\
          __device__ inline int name(int* address) { \\
            int value; \\
            asm volatile("flat_load_dword %0, %1 offset:0" \\
                         : "=" #kind(value) : "v"(address)); \\
            return value; \\
          }
        LOAD(load, v)`,
      "load.hip": `#include <hip/hip_runtime.h>
        #include <cstdio>
        #include "load.h"
        __global__ void show(int* address, float value) {
          asm volatile("" : "+v"(value));
          printf("%g\\n", value + EXTRA);
        }
        int main() {
          show<<<1, 1>>>(nullptr, 2.5f);
          return hipDeviceSynchronize();
        }`,
    });
    await inside("hipcc -DEXTRA=0 load.hip");
    assert.equal(await inside("./a.out"), "2.5\n");
    assert.match((await tryIn("hipcc -DEXTRA=load(address) load.hip")).stderr, /load.h:8.*flat_load_dword/);
  });

  it("take code written for CUDA 12, with a warning only from nvcc itself", async (t) => {
    const source = `#include <cuda.h>
      #include <cuda_runtime.h>
      #include <stdio.h>
      int main() {
        cudaDeviceProp device;
        CUcontext context;
        int *shared, rate;
        cudaGetDeviceProperties(&device, 0);
        cudaDeviceGetAttribute(&rate, cudaDevAttrClockRate, 0);
        cudaMallocManaged(&shared, 4);
        printf("%d %d ", device.clockRate == rate && rate > 0, cudaMemPrefetchAsync(shared, 4, cudaCpuDeviceId));
        printf("%d %d\\n", cudaThreadSynchronize(), cuCtxCreate(&context, 0, 0));
        const auto create = cuCtxCreate;
        return create(&context, nullptr, 0, 0) || cuCtxCreate(&context, nullptr, 0, 0);
      }`;
    const { tryIn, inside, outside } = await project(t, { "old.cu": source, "old.cpp": source });
    const { stderr } = await tryIn("nvcc old.cu -lcuda");
    assert.deepEqual(stderr.match(/(?<=^old.cu:)\d+(?=:.*CUDA 13 has dropped)/gm), ["11", "11", "12", "12"]);
    assert.equal(await outside("./a.out"), "1 0 0 0\n");
    await inside("nvcc -Xcompiler -Wall,-Werror old.cpp -lcuda");
    assert.equal(await outside("./a.out"), "1 0 0 0\n");
  });

  it("leave the C library's feature macros as its headers set them, with no warning", async (t) => {
    const source = "#include <cstdlib>\nstatic_assert(_XOPEN_SOURCE >= 700 && _POSIX_C_SOURCE >= 200809L);";
    const { tryIn } = await project(t, { "features.cu": source });
    for (const compiler of ["nvcc -Xcompiler", "hipcc"]) {
      const { status, stderr } = await tryIn(
        `${compiler} -Wall -D_XOPEN_SOURCE=600 -D_POSIX_C_SOURCE=200112L -c features.cu`,
      );
      assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
    }
  });

  it("make a call of a kernel without <<<>>> an error, also before the device is first used", async (t) => {
    const source = `#include <cstdio>
      __global__ void kernel(int) {}
      int main(int count, char**) {
        void (*volatile pointer)(int) = count == 1 ? kernel : nullptr;
        pointer(1);
        puts(cudaGetErrorName(cudaGetLastError()));
      }`;
    const { inside, outside } = await project(t, { "call.cu": source });
    await inside("nvcc call.cu");
    assert.equal(await outside("./a.out"), "cudaErrorMissingConfiguration\n");
    assert.equal(await outside(["sh", "-c", "./a.out null; echo $?"]), "139\n");
  });

  it("link objects that two versions of clang compiled", needsProgram("clang-19", "clang-22"), async (t) => {
    const { inside, outside } = await project(t);
    await inside("hipcc -fgpu-rdc -c kernel.cu", { HIPTS_CLANG: "clang-19" });
    await inside("hipcc -fgpu-rdc -c triple.cu", { HIPTS_CLANG: "clang-22" });
    await inside("hipcc -fgpu-rdc --hip-link -x c++ main.cpp kernel.o triple.o", { HIPTS_CLANG: "clang-22" });
    assert.equal(await outside("./a.out"), "3 42\n");
  });

  it("make a shared library whose constructors launch kernels, and hold one file twice", async (t) => {
    const { inside, outside } = await project(t, {
      "early.cu": `#include <cstdio>
        static __global__ void greet() { printf("early\\n"); }
        struct Early { Early() { greet<<<1, 1>>>(); cudaDeviceSynchronize(); } };
        static Early early __attribute__((init_priority(101)));`,
    });
    await inside("nvcc -c -Xcompiler -fPIC,-fno-gnu-unique,-fvisibility=hidden early.cu");
    await inside("cp early.o again.o");
    await inside("nvcc -shared -Xcompiler -fPIC whole.cu early.o again.o -o libparts.so");
    await inside("nvcc main.cpp -L. -lparts -Xlinker -rpath,$ORIGIN");
    assert.equal(await outside("./a.out"), "early\nearly\n3 42\n");
  });

  it("define each vendor's macros, for the architecture that was asked for", async (t) => {
    const { inside, outside } = await project(t, {
      "cuda.cu": `#include <cstdio>
        #if defined(__HIPCC__) || defined(__HIP__) || !defined(__NVCC__)
        #error
        #endif
        #if defined(__x86_64__) && !defined(__SSE4_2__)
        #error Both sides must see the flags for the host
        #endif
        __global__ void show() {
        #ifdef __CUDA_ARCH__
          printf("%d %d,%d\\n", __CUDA_ARCH__, __CUDA_ARCH_LIST__);
        #endif
        }
        int main() {
          cudaDeviceProp device;
          cudaGetDeviceProperties(&device, 0);
          printf("%d.%d ", device.major, device.minor);
          show<<<1, 1>>>();
          return cudaDeviceSynchronize();
        }`,
      "hip.cpp": `#include <hip/hip_runtime.h>
        #if defined(__CUDACC__) || defined(__CUDA_ARCH__) || !defined(__HIPCC__) || !defined(__HIP_PLATFORM_AMD__)
        #error
        #endif
        __global__ void show() { int lanes = __popcll(__ballot(1)); if (threadIdx.x == 0) printf("%d\\n", lanes); }
        int main() { show<<<1, 64>>>(); return hipDeviceSynchronize(); }`,
      "own-names.cpp": "struct float3 { int x; };\nfloat3 value;",
    });
    const targets = "-gencode arch=compute_75,code=sm_75 -gencode arch=compute_86,code=sm_86";
    assert.equal(await inside(`nvcc ${targets} -Xcompiler -march=native -run cuda.cu`), "8.6 860 750,860\n");
    await inside("hipcc --offload-arch=gfx90a hip.cpp own-names.cpp");
    assert.equal(await outside("./a.out"), "64\n");
  });

  it("give a plain link one library for OpenMP, which is gcc's unless a file with kernels needs clang's", async (t) => {
    const { inside, outside } = await project(t, {
      "team.cu": `int rank();
        int sumOfRanks() {
          int sum = 0;
          #pragma omp parallel num_threads(4) reduction(+ : sum)
          sum += rank();
          return sum;
        }`,
      "rank.cpp": `#include <omp.h>
        #include <cstdio>
        int rank() { return omp_get_thread_num(); }
        __attribute__((weak)) int sumOfRanks() { return -1; }
        int main() { printf("%d", sumOfRanks()); }`,
    });
    await inside("nvcc -c -Xcompiler -fopenmp team.cu rank.cpp");
    await inside("g++ rank.o -lcudart -fopenmp");
    assert.match(await outside("nm a.out"), / U omp_get_thread_num@OMP/);
    await inside("g++ team.o rank.o -lgomp -lcudart");
    assert.equal(await outside("./a.out"), "6");
  });

  it("give plain C the devices through NVML", async (t) => {
    const { inside } = await project(t, {
      "nvml.c": `#include <assert.h>
        #include <nvml.h>
        #include <stdio.h>
        int main(void) {
          unsigned count, index, rate = 0;
          nvmlDevice_t second, same;
          char name[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
          assert(nvmlDeviceGetCount(&count) == NVML_ERROR_UNINITIALIZED);
          assert(!nvmlInit() && !nvmlDeviceGetCount(&count) && !nvmlDeviceGetHandleByIndex(1, &second));
          assert(nvmlDeviceGetHandleByIndex(2, &same) == NVML_ERROR_INVALID_ARGUMENT);
          assert(nvmlDeviceGetHandleByPciBusId("0000:07:00.0", &same) == NVML_ERROR_NOT_FOUND);
          assert(!nvmlDeviceGetHandleByPciBusId("00000000:01:00.0", &same) && same == second);
          assert(!nvmlDeviceGetIndex(same, &index) && !nvmlDeviceGetName(same, name, sizeof name) && name[0]);
          assert(!nvmlDeviceGetClockInfo(same, NVML_CLOCK_SM, &rate) && rate > 100 && rate < 10000);
          printf("%u %u %s", count, index, nvmlErrorString(nvmlDeviceGetPowerUsage(same, &rate)));
          return nvmlShutdown();
        }`,
    });
    await inside("nvcc nvml.c -cudart none -lnvidia-ml");
    assert.equal(await inside("./a.out", { HIPTS_CPU_DEVICES: "2" }), "2 1 Not Supported");
  });

  it("preprocess, list dependencies, and look in CPATH but not in a vendor's folder", async (t) => {
    const { folder, inside } = await project(t, {
      "my dir/value.h": "#define VALUE 42",
      "vendor/crt/host_defines.h": "",
      "vendor/cuda_runtime.h": "#error",
      "host.h": "",
      "a.cu":
        '#include <cuda_runtime.h>\n#include <value.h>\n#ifndef __CUDA_ARCH__\n#include "host.h"\n#endif\nint x = VALUE;',
    });
    const variables = { CPATH: "vendor:my dir" };
    assert.match(await inside("nvcc -E a.cu", variables), /^int x = 42;$/m);
    const rule = "x.o : a.cu \\\n    my\\ dir/value.h \\\n    host.h\n";
    assert.equal(await inside("nvcc -MM -MT x.o a.cu", variables), rule);
    await inside("nvcc -ptx -MD a.cu", variables);
    assert.match(readFileSync(join(folder, "a.d"), "utf8"), /^a.ptx : a.cu .*value.h/s);
  });

  it("fail with the cause, and leave no output", async (t) => {
    const { folder, tryIn } = await project(t, {
      "wrong.cu": "int x = y;",
      "ptx.cu": '__global__ void kernel() { asm volatile("pmevent 1;"); }',
      "deep.cpp": 'extern "C" int cudnnCreate(void*);\nint main() { return cudnnCreate(0); }',
    });
    for (const [command, cause] of [
      ["nvcc -c wrong.cu -o out", /^nvcc: wrong.cu:1:9: use of undeclared identifier 'y'/],
      ["nvcc -c ptx.cu -o out", /ptx.cu:1.*pmevent/],
      ["nvcc -c absent.cu -o out", /Cannot read absent.cu/],
      ["nvcc -c -Xcompiler -fno-such-flag whole.cu -o out", /-fno-such-flag/],
      ["nvcc -c triple.cu kernel.cu -o out", /-o names one file/],
      ["nvcc -g deep.cpp -lcudnn -o out", /cuDNN is not supported/],
    ]) {
      const { status, stderr } = await tryIn(command);
      assert.deepEqual([status, existsSync(join(folder, "out"))], [1, false], command);
      assert.match(stderr, cause);
    }
  });

  it("build for sanitizers, and what they build can be checked as it is", async (t) => {
    const { inside, tryIn } = await project(t, {
      "bugs.cu": `__global__ void fill(int* values) { values[threadIdx.x] = 1; }
        int main(int argc, char**) {
          int *values, *host = new int[1];
          cudaMalloc(&values, 3 * sizeof(int));
          fill<<<1, 4>>>(values);
          cudaMemcpy(host, values, sizeof(int), cudaMemcpyDeviceToHost);
          const int result = host[argc - 1];
          delete[] host;
          return result - 1;
        }`,
    });
    await inside("nvcc -g -Xcompiler -fsanitize=address bugs.cu");
    await inside("./a.out");
    assert.match((await tryIn("./a.out overrun")).stderr, /heap-buffer-overflow.*bugs.cu:7/s);
    const { status, stderr } = await tryIn("./a.out", { HIPTS_CHECK: "1" });
    assert.equal(status, 66);
    assert.match(stderr, /bugs.cu:1/);
  });
});
