// Each way to compile, link and load a module, and to ask about and launch its kernels.
#include <nvrtc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "values.h"

static const char* source = R"(
  extern "C" __global__ void add(int* out, int amount) { atomicAdd(out, amount); }
  extern "C" __global__ void idle() {})";

static int* total;
static int amount = 1;
static void* arguments[] = {&total, &amount};

static int take() {
  const int value = at(total);
  OK(cudaMemset(total, 0, sizeof *total));
  return value;
}

static void versions() {
  int major, minor, count = 0;
  OK(nvrtcVersion(&major, &minor));
  EQUAL(major * 1000 + minor * 10, CUDA_VERSION);
  EQUAL(nvrtcVersion(nullptr, &minor), NVRTC_ERROR_INVALID_INPUT);
  OK(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> architectures(count);
  OK(nvrtcGetSupportedArchs(architectures.data()));
  EQUAL(std::count(architectures.begin(), architectures.end(), 80), 1);
}

struct Images {
  std::string ptx, binary;
};

static Images compile() {
  cudaDeviceProp device;
  nvrtcProgram program;
  const char* lowered;
  size_t bytes = 0;
  Images images;
  OK(cudaGetDeviceProperties(&device, 0));
  const std::string option = "-arch=sm_" + std::to_string(device.major * 10 + device.minor);
  const char* options[] = {option.c_str()};
  EQUAL(nvrtcCreateProgram(&program, nullptr, "add.cu", 0, nullptr, nullptr), NVRTC_ERROR_INVALID_INPUT);
  EQUAL(nvrtcCompileProgram(nullptr, 0, nullptr), NVRTC_ERROR_INVALID_PROGRAM);
  OK(nvrtcCreateProgram(&program, source, "add.cu", 0, nullptr, nullptr));
  OK(nvrtcAddNameExpression(program, "add"));
  EQUAL(nvrtcGetLoweredName(program, "add", &lowered), NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  OK(nvrtcCompileProgram(program, 1, options));
  EQUAL(nvrtcAddNameExpression(program, "idle"), NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  EQUAL(nvrtcGetLoweredName(program, "idle", &lowered), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  OK(nvrtcGetPTXSize(program, &bytes));
  images.ptx.resize(bytes);
  OK(nvrtcGetPTX(program, &images.ptx[0]));
  OK(nvrtcGetCUBINSize(program, &bytes));
  images.binary.resize(bytes);
  OK(nvrtcGetCUBIN(program, &images.binary[0]));
  OK(nvrtcDestroyProgram(&program));
  return images;
}

static void runAndUnload(CUmodule module) {
  CUfunction add;
  OK(cuModuleGetFunction(&add, module, "add"));
  OK(cuLaunchKernel(add, 2, 1, 1, 3, 1, 1, 0, nullptr, arguments, nullptr));
  EQUAL(take(), 6);
  OK(cuModuleUnload(module));
}

static void loading(const Images& images, const char* path) {
  CUmodule module;
  char log[64] = "stale";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)sizeof log};
  OK(cuModuleLoadDataEx(&module, images.ptx.data(), 2, options, values));
  EQUAL(values[1], 0);
  runAndUnload(module);
  OK(cuModuleLoadFatBinary(&module, images.binary.data()));
  runAndUnload(module);
  OK(cuModuleLoad(&module, path));
  runAndUnload(module);
  EQUAL(cuModuleLoadData(&module, "not a module"), CUDA_ERROR_INVALID_IMAGE);
  EQUAL(cuModuleLoadData(&module, nullptr), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuModuleUnload(nullptr), CUDA_ERROR_INVALID_HANDLE);
}

static void finishLink(CUlinkState link) {
  CUmodule module;
  void* image;
  size_t bytes = 0;
  OK(cuLinkComplete(link, &image, &bytes));
  TRUE(bytes > 0);
  OK(cuModuleLoadData(&module, image));
  OK(cuLinkDestroy(link));
  runAndUnload(module);
}

static void linking(std::string ptx, const char* path) {
  CUlinkState link;
  OK(cuLinkCreate(0, nullptr, nullptr, &link));
  OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, &ptx[0], ptx.size(), "add", 0, nullptr, nullptr));
  finishLink(link);
  OK(cuLinkCreate(0, nullptr, nullptr, &link));
  EQUAL(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "no such file", 0, nullptr, nullptr), CUDA_ERROR_FILE_NOT_FOUND);
  OK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, path, 0, nullptr, nullptr));
  finishLink(link);
}

static void contents(CUmodule module, CUfunction add) {
  CUfunction kernels[2] = {};
  unsigned count = 0;
  const char* name = "";
  size_t offset, bytes;
  OK(cuModuleGetFunctionCount(&count, module));
  EQUAL(count, 2);
  OK(cuModuleEnumerateFunctions(kernels, 2, module));
  TRUE(kernels[0] && kernels[1] && (kernels[0] == add) != (kernels[1] == add));
  OK(cuFuncGetName(&name, add));
  OK(strcmp(name, "add"));
  OK(cuFuncGetParamInfo(add, 1, &offset, &bytes));
  TRUE(offset == 8 && bytes == 4);
  EQUAL(cuModuleGetGlobal(nullptr, &bytes, module, "missing"), CUDA_ERROR_NOT_FOUND);
}

static void attributes(CUfunction add) {
  int value, blocks, threads;
  OK(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024));
  OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, add));
  EQUAL(value, 1024);
  EQUAL(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 2048, nullptr, arguments, nullptr), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_NUM_REGS, 8), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, nullptr), CUDA_ERROR_INVALID_HANDLE);
  OK(cuFuncSetCacheConfig(add, CU_FUNC_CACHE_PREFER_L1));
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, add, 128, 0));
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, add, 128, 0, CU_OCCUPANCY_DEFAULT));
  TRUE(value >= 1 && blocks == value);
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, add, nullptr, 0, 128));
  TRUE(blocks >= value && threads == 128);
  const auto sharedFor = [](int threads) -> size_t { return threads > 64 ? 1 << 20 : 0; };
  OK(cuOccupancyMaxPotentialBlockSizeWithFlags(&blocks, &threads, add, sharedFor, 0, 0, CU_OCCUPANCY_DEFAULT));
  EQUAL(threads, 64);
}

static void launches(CUfunction add) {
  OK(cuLaunchCooperativeKernel(add, 1, 1, 1, 4, 2, 1, 0, nullptr, arguments));
  EQUAL(take(), 8);
  EQUAL(cuLaunchCooperativeKernel(add, 1 << 20, 1, 1, 32, 1, 1, 0, nullptr, arguments),
        CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  CUlaunchConfig config = {1, 2, 3, 5, 1, 1};
  OK(cuLaunchKernelEx(&config, add, arguments, nullptr));
  EQUAL(take(), 30);
  config.gridDimX = 0;
  EQUAL(cuLaunchKernelEx(&config, add, arguments, nullptr), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr), CUDA_ERROR_INVALID_VALUE);
}

static void stepwiseLaunches(CUfunction add) {
  OK(cuFuncSetBlockShape(add, 2, 3, 1));
  EQUAL(cuFuncSetBlockShape(add, 0, 1, 1), CUDA_ERROR_INVALID_VALUE);
  OK(cuFuncSetSharedSize(add, 16));
  OK(cuParamSetv(add, 0, &total, sizeof total));
  OK(cuParamSeti(add, sizeof total, 5));
  OK(cuParamSetSize(add, sizeof total + sizeof amount));
  OK(cuLaunchGrid(add, 2, 2));
  OK(cuLaunchGridAsync(add, 3, 1, nullptr));
  EQUAL(take(), 7 * 6 * 5);
  OK(cuFuncSetBlockShape(add, 1, 1, 1));
  OK(cuParamSetf(add, sizeof total, 1));
  OK(cuLaunch(add));
  EQUAL(take(), 0x3f800000);
}

int main() {
  total = counting(1);
  versions();
  const Images images = compile();
  char path[] = "/tmp/hipts-module-XXXXXX";
  const int file = mkstemp(path);
  TRUE(write(file, images.ptx.data(), images.ptx.size() - 1) > 0);
  loading(images, path);
  linking(images.ptx, path);
  unlink(path);

  CUmodule module;
  CUfunction add;
  OK(cuModuleLoadData(&module, images.binary.data()));
  OK(cuModuleGetFunction(&add, module, "add"));
  contents(module, add);
  attributes(add);
  launches(add);
  stepwiseLaunches(add);
  return finish();
}
