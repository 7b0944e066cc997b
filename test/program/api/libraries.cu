// Libraries and their kernels, which belong to no context, and what each context makes of them.
#include <nvrtc.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "values.h"

static const char* source = R"(
  __device__ int counter = 5;
  __managed__ int shared = 7;
  __constant__ int table[4] = {1, 2, 3, 4};
  extern "C" __global__ void add(int* unused, int amount) {
    atomicAdd(&counter, amount);
    atomicAdd(&shared, table[0]);
  }
  extern "C" __global__ void idle() {})";

__global__ void store(int* to, int value) { *to = value; }

static int* target;
static int amount = 1;
static void* arguments[] = {&target, &amount};
static const CUfunction_attribute sharedLimit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;

static std::string compile() {
  nvrtcProgram program;
  size_t bytes = 0;
  const char* option = "-arch=compute_80";
  OK(nvrtcCreateProgram(&program, source, "add.cu", 0, nullptr, nullptr));
  OK(nvrtcCompileProgram(program, 1, &option));
  OK(nvrtcGetPTXSize(program, &bytes));
  std::string image(bytes, 0);
  OK(nvrtcGetPTX(program, &image[0]));
  OK(nvrtcDestroyProgram(&program));
  return image;
}

static CUresult launch(void* kernel, unsigned threads, unsigned sharedBytes = 0, CUstream stream = nullptr) {
  return cuLaunchKernel((CUfunction)kernel, 1, 1, 1, threads, 1, 1, sharedBytes, stream, arguments, nullptr);
}

// The library's `counter` in the current context.
static int counterOf(CUlibrary library) {
  CUdeviceptr address = 0;
  int value = 0;
  OK(cuCtxSynchronize());
  OK(cuLibraryGetGlobal(&address, nullptr, library, "counter"));
  OK(cuMemcpyDtoH(&value, address, sizeof value));
  return value;
}

static void withNoContext(CUlibrary library, CUkernel add) {
  CUkernel other, kernels[3] = {};
  CUlibrary owner;
  CUfunction function;
  CUmodule module;
  CUdeviceptr address;
  unsigned count = 0;
  const char* name = "";
  size_t offset, bytes;
  int value;
  OK(cuLibraryGetKernel(&other, library, "add"));
  TRUE(other == add);
  EQUAL(cuLibraryGetKernel(&other, library, "missing"), CUDA_ERROR_NOT_FOUND);
  EQUAL(cuLibraryGetKernel(&other, nullptr, "add"), CUDA_ERROR_INVALID_HANDLE);
  OK(cuLibraryGetKernelCount(&count, library));
  EQUAL(count, 2);
  OK(cuLibraryEnumerateKernels(kernels, 3, library));
  TRUE(kernels[0] && kernels[1] && !kernels[2] && (kernels[0] == add) != (kernels[1] == add));
  OK(cuKernelGetName(&name, add));
  OK(strcmp(name, "add"));
  EQUAL(cuKernelGetName(&name, nullptr), CUDA_ERROR_INVALID_VALUE);
  OK(cuKernelGetLibrary(&owner, add));
  TRUE(owner == library);
  OK(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, add, 0));
  EQUAL(value, 1024);
  EQUAL(cuKernelGetAttribute(&value, sharedLimit, add, 99), CUDA_ERROR_INVALID_DEVICE);
  OK(cuKernelSetAttribute(sharedLimit, 2048, add, 0));
  EQUAL(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_NUM_REGS, 8, add, 0), CUDA_ERROR_INVALID_VALUE);
  OK(cuKernelSetCacheConfig(add, CU_FUNC_CACHE_PREFER_L1, 0));
  OK(cuLibraryGetManaged(&address, &bytes, library, "shared"));
  EQUAL(cuKernelGetParamInfo(add, 1, &offset, &bytes), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuKernelGetFunction(&function, add), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuLibraryGetModule(&module, library), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuLibraryGetGlobal(&address, &bytes, library, "counter"), CUDA_ERROR_INVALID_CONTEXT);
}

static void functions(CUlibrary library, CUkernel add) {
  CUfunction function, named;
  CUmodule module, owner;
  CUmoduleLoadingMode mode;
  CUfunctionLoadingState state;
  size_t offset, bytes;
  int value;
  OK(cuKernelGetFunction(&function, add));
  OK(cuLibraryGetModule(&module, library));
  OK(cuModuleGetFunction(&named, module, "add"));
  OK(cuFuncGetModule(&owner, function));
  TRUE(named == function && owner == module);
  EQUAL(cuModuleUnload(module), cudaErrorNotPermitted);
  OK(cuModuleGetLoadingMode(&mode));
  EQUAL(mode, CU_MODULE_LAZY_LOADING);
  OK(cuFuncLoad(function));
  OK(cuFuncIsLoaded(&state, function));
  EQUAL(state, CU_FUNCTION_LOADING_STATE_LOADED);
  OK(cuKernelGetParamInfo(add, 1, &offset, &bytes));
  TRUE(offset == 8 && bytes == 4);

  // A function has its kernel's attributes until it is given its own, and a launch of either obeys the function's.
  OK(cuFuncGetAttribute(&value, sharedLimit, function));
  EQUAL(value, 2048);
  OK(cuFuncSetAttribute(function, sharedLimit, 1024));
  OK(cuKernelGetAttribute(&value, sharedLimit, add, 0));
  EQUAL(value, 2048);
  EQUAL(launch(add, 1, 2048), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuFuncGetAttribute(&value, sharedLimit, (CUfunction)add), CUDA_ERROR_INVALID_HANDLE);
  EQUAL(cuKernelGetAttribute(&value, sharedLimit, (CUkernel)function, 0), CUDA_ERROR_INVALID_HANDLE);
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, (CUfunction)add, 32, 0));
}

static void variables(CUlibrary library, CUkernel add) {
  CUdeviceptr address;
  size_t bytes;
  void* function;
  OK(launch(add, 3));
  EQUAL(counterOf(library), 8);
  OK(cuLibraryGetGlobal(nullptr, &bytes, library, "table"));
  EQUAL(bytes, 16);
  EQUAL(cuLibraryGetGlobal(nullptr, nullptr, library, "table"), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuLibraryGetGlobal(&address, &bytes, library, "missing"), CUDA_ERROR_NOT_FOUND);
  EQUAL(cuLibraryGetManaged(&address, &bytes, library, "counter"), CUDA_ERROR_NOT_FOUND);
  OK(cuLibraryGetManaged(&address, &bytes, library, "shared"));
  EQUAL(*(int*)address, 10);
  EQUAL(cuLibraryGetUnifiedFunction(&function, library, "add"), CUDA_ERROR_INVALID_VALUE);
}

static void inGraph(CUlibrary library, CUkernel add, CUcontext context) {
  CUgraph graph;
  CUgraphNode node;
  CUgraphExec exec;
  CUfunction function;
  CUDA_KERNEL_NODE_PARAMS given = {nullptr, 1, 1, 1, 2, 1, 1, 0, arguments, nullptr, add}, found;
  const int before = counterOf(library);
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddKernelNode(&node, graph, nullptr, 0, &given));
  OK(cuGraphKernelNodeGetParams(node, &found));
  OK(cuKernelGetFunction(&function, add));
  TRUE(found.func == function && found.kern == add && found.ctx == context);
  OK(cuGraphInstantiateWithFlags(&exec, graph, 0));
  OK(cuGraphLaunch(exec, nullptr));
  EQUAL(counterOf(library), before + 2);
  OK(cuGraphExecDestroy(exec));
  OK(cuGraphDestroy(graph));
}

static void inSecondContext(CUlibrary library, CUkernel add) {
  CUcontext second;
  CUstream ofFirst;
  CUdeviceptr managed;
  const int before = counterOf(library);
  OK(cuStreamCreate(&ofFirst, 0));
  OK(cuLibraryGetManaged(&managed, nullptr, library, "shared"));
  const int total = *(int*)managed;
  OK(cuCtxCreate(&second, nullptr, 0, 0));
  OK(launch(add, 1));
  OK(launch(add, 4, 0, ofFirst));
  EQUAL(counterOf(library), 6);
  OK(cuCtxDestroy(second));
  EQUAL(counterOf(library), before + 4);
  EQUAL(*(int*)managed, total + 5);
}

static void throughRuntime(const std::string& image) {
  cudaLibrary_t library;
  cudaKernel_t add, kernels[2];
  cudaFuncAttributes attributes;
  unsigned count;
  int* variable;
  void* function;
  size_t bytes;
  cudaLibraryOption option = cudaLibraryBinaryIsPreserved;
  cudaJitOption tuning = cudaJitOptimizationLevel;
  void* value = (void*)1;
  OK(cudaLibraryLoadData(&library, image.data(), &tuning, &value, 1, &option, &value, 1));
  OK(cudaLibraryGetKernel(&add, library, "add"));
  OK(cudaLibraryGetKernelCount(&count, library));
  OK(cudaLibraryEnumerateKernels(kernels, count, library));
  TRUE(count == 2 && (kernels[0] == add || kernels[1] == add));
  OK(cudaKernelSetAttributeForDevice(add, cudaFuncAttributeMaxDynamicSharedMemorySize, 100, 0));
  OK(cudaFuncGetAttributes(&attributes, (const void*)add));
  EQUAL(attributes.maxDynamicSharedSizeBytes, 100);
  OK(cudaLaunchKernel((const void*)add, 1, 2, arguments, 0, nullptr));
  const cudaLaunchConfig_t config = {1, 3};
  OK(cudaLaunchKernelEx(&config, add, target, 10));
  OK(cudaLibraryGetGlobal(&variable, &bytes, library, "counter"));
  EQUAL(at(variable), 37);
  OK(cudaLibraryGetManaged(&variable, &bytes, library, "shared"));
  EQUAL(at(variable), 12);
  EQUAL(cudaLibraryGetUnifiedFunction(&function, library, "add"), cudaErrorInvalidValue);

  // The library outlasts a reset, and its variables start again.
  OK(cudaDeviceReset());
  OK(cudaLaunchKernel((const void*)add, 1, 1, arguments, 0, nullptr));
  EQUAL(counterOf(library), 6);
  OK(cudaLibraryUnload(library));
  EQUAL(cudaLibraryUnload(nullptr), cudaErrorInvalidResourceHandle);
}

static void builtIn() {
  cudaKernel_t kernel;
  cudaFunction_t bySymbol;
  CUfunction function;
  CUlibrary library;
  CUmodule module, owner;
  unsigned count;
  target = counting(1);
  OK(cudaGetKernel(&kernel, store));
  OK(launch(kernel, 1));
  EQUAL(at(target), amount);
  OK(cudaGetFuncBySymbol(&bySymbol, (const void*)store));
  OK(cuKernelGetFunction(&function, kernel));
  TRUE(function == bySymbol);
  OK(cuKernelGetLibrary(&library, kernel));
  OK(cuLibraryGetKernelCount(&count, library));
  EQUAL(count, 1);
  OK(cuLibraryGetModule(&module, library));
  OK(cuFuncGetModule(&owner, function));
  TRUE(owner == module);
  EQUAL(cudaGetKernel(&kernel, (const void*)builtIn), cudaErrorInvalidDeviceFunction);
}

static void fromFile(const std::string& image) {
  CUlibrary library;
  CUkernel add;
  char path[] = "/tmp/hipts-library-XXXXXX";
  TRUE(write(mkstemp(path), image.data(), image.size() - 1) > 0);
  OK(cuLibraryLoadFromFile(&library, path, nullptr, nullptr, 0, nullptr, nullptr, 0));
  unlink(path);
  OK(cuLibraryGetKernel(&add, library, "add"));
  OK(launch(add, 2));
  EQUAL(counterOf(library), 7);
  OK(cuLibraryUnload(library));
  EQUAL(cudaLibraryLoadFromFile(&library, path, nullptr, nullptr, 0, nullptr, nullptr, 0), cudaErrorFileNotFound);
}

int main() {
  CUlibrary library;
  CUkernel add;
  CUcontext context;
  const std::string image = compile();
  OK(cuInit(0));
  EQUAL(cuLibraryLoadData(&library, nullptr, nullptr, nullptr, 0, nullptr, nullptr, 0), CUDA_ERROR_INVALID_VALUE);
  OK(cuLibraryLoadData(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  OK(cuLibraryGetKernel(&add, library, "add"));
  withNoContext(library, add);
  OK(cuCtxCreate(&context, nullptr, 0, 0));
  functions(library, add);
  variables(library, add);
  inGraph(library, add, context);
  inSecondContext(library, add);
  OK(cuCtxDestroy(context));
  OK(cuLibraryUnload(library));
  throughRuntime(image);
  builtIn();
  fromFile(image);
  return finish();
}
