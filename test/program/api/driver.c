// The driver API and the run-time compiler, from C.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"

static const char* source =
    "#include \"step.h\"\n"
    "__device__ int base = 100;\n"
    "template <int Scale> __global__ void fill(char tag, int* out) {\n"
    "  out[threadIdx.x] = base + tag + Scale * STEP * FACTOR * threadIdx.x;\n"
    "}\n";

static void refusesBadSource(void) {
  nvrtcProgram program;
  char log[4096] = "";
  size_t bytes;
  OK(nvrtcCreateProgram(&program, "\n__global__ void k() { missing(); }", "bad.cu", 0, NULL, NULL));
  EQUAL(nvrtcCompileProgram(program, 1, (const char*[]){"--no-such-option"}), NVRTC_ERROR_INVALID_OPTION);
  EQUAL(nvrtcCompileProgram(program, 0, NULL), NVRTC_ERROR_COMPILATION);
  OK(nvrtcGetProgramLogSize(program, &bytes));
  if (bytes <= sizeof log) OK(nvrtcGetProgramLog(program, log));
  TRUE(strstr(log, "bad.cu") && strstr(log, "missing"));
  OK(nvrtcDestroyProgram(&program));
  OK(strcmp(nvrtcGetErrorString(NVRTC_ERROR_COMPILATION), "NVRTC_ERROR_COMPILATION"));
}

static CUmodule load(CUfunction* kernel) {
  nvrtcProgram program;
  CUmodule module;
  const char* symbol;
  size_t bytes;
  OK(nvrtcCreateProgram(&program, source, "fill.cu", 1, (const char*[]){"#define STEP 2"}, (const char*[]){"step.h"}));
  OK(nvrtcAddNameExpression(program, "fill<3>"));
  OK(nvrtcCompileProgram(program, 2, (const char*[]){"-DFACTOR=5", "--gpu-architecture=compute_80"}));
  OK(nvrtcGetLoweredName(program, "fill<3>", &symbol));
  OK(nvrtcGetPTXSize(program, &bytes));
  char* code = malloc(bytes);
  OK(nvrtcGetPTX(program, code));
  OK(cuModuleLoadData(&module, code));
  free(code);
  EQUAL(cuModuleGetFunction(kernel, module, "other"), CUDA_ERROR_NOT_FOUND);
  OK(cuModuleGetFunction(kernel, module, symbol));
  OK(nvrtcDestroyProgram(&program));
  return module;
}

// Whether a * a - b is zero in a kernel that is compiled with the option.
static int givesZero(const char* option, float a, float b) {
  nvrtcProgram program;
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr out;
  size_t bytes;
  float result = 1;
  const char* text = "extern \"C\" __global__ void k(float* out, float a, float b) { *out = a * a - b; }";
  OK(nvrtcCreateProgram(&program, text, "round.cu", 0, NULL, NULL));
  OK(nvrtcCompileProgram(program, 1, (const char*[]){option}));
  OK(nvrtcGetPTXSize(program, &bytes));
  char* code = malloc(bytes);
  OK(nvrtcGetPTX(program, code));
  OK(cuModuleLoadData(&module, code));
  free(code);
  OK(cuModuleGetFunction(&kernel, module, "k"));
  OK(cuMemAlloc(&out, sizeof result));
  OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void*[]){&out, &a, &b}, NULL));
  OK(cuMemcpyDtoH(&result, out, sizeof result));
  return result == 0;
}

static void honoursMathOptions(void) {
  // The product is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps.
  EQUAL(givesZero("--fmad=false", 1 + 0x1p-12f, 1 + 0x1p-11f), 1);
  EQUAL(givesZero("--ftz=true", 0x1p-70f, 0), 1);
  EQUAL(givesZero("--ftz=false", 0x1p-70f, 0), 0);
}

int main(void) {
  CUdevice device;
  CUcontext context, current;
  CUfunction kernel;
  CUdeviceptr out, base;
  const char* name;
  int values[4], version, warp;
  OK(cuInit(0));
  OK(cuDeviceGet(&device, 0));
  OK(cuCtxCreate(&context, NULL, 0, device));
  OK(cuCtxGetCurrent(&current));
  EQUAL(current, context);
  OK(cuDeviceGetAttribute(&warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
  EQUAL(warp, 32);
  OK(cudaRuntimeGetVersion(&version));
  EQUAL(version, CUDART_VERSION);
  refusesBadSource();
  honoursMathOptions();

  CUmodule module = load(&kernel);
  char tag = 1;
  OK(cuMemAlloc(&out, sizeof values));
  OK(cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, NULL, (void*[]){&tag, &out}, NULL));
  OK(cuMemcpyDtoH(values, out, sizeof values));
  EQUAL(values[3], 191);

  struct {
    char tag;
    CUdeviceptr out;
  } packed = {2, out};
  size_t bytes = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  OK(cuModuleGetGlobal(&base, NULL, module, "base"));
  OK(cuMemsetD32(base, 1000, 1));
  OK(cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, NULL, NULL, extra));
  const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                              .srcDevice = out,
                              .srcPitch = 8,
                              .srcXInBytes = 4,
                              .dstMemoryType = CU_MEMORYTYPE_HOST,
                              .dstHost = values,
                              .dstPitch = 4,
                              .WidthInBytes = 4,
                              .Height = 2};
  OK(cuMemcpy2D(&copy));
  EQUAL(values[0], 1032);
  EQUAL(values[1], 1092);

  // A counter that has wrapped round is past the value.
  OK(cuMemsetD32(out, 2, 1));
  OK(cuStreamWaitValue32(NULL, out, 0xfffffffe, CU_STREAM_WAIT_VALUE_GEQ));
  OK(cuCtxSynchronize());

  CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_CONTEXT;
  OK(cuPointerGetAttributes(1, &asked, (void*[]){&current}, (CUdeviceptr)values));
  EQUAL(current, 0);
  OK(cuDeviceGetAttribute(values, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS, device));
  EQUAL(values[0], 2046);

  // The driver's errors are not the runtime's last error.
  EQUAL(cuLaunchKernel(kernel, 1, 1, 1, 2000, 1, 1, 0, NULL, NULL, extra), CUDA_ERROR_INVALID_VALUE);
  OK(cudaGetLastError());
  OK(cuGetErrorName(CUDA_ERROR_OUT_OF_MEMORY, &name));
  OK(strcmp(name, "CUDA_ERROR_OUT_OF_MEMORY"));
  OK(strcmp(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation"));
  EQUAL(cuModuleLoad(&module, "no such file"), CUDA_ERROR_FILE_NOT_FOUND);
  OK(cuMemFree(out));
  OK(cuCtxDestroy(context));
  return finish();
}
