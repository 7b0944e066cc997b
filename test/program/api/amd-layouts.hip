// The structs and enums that AMD lays out or numbers unlike NVIDIA, in a file that sees only HIP's names.
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include "expect.h"

#if defined(CUDART_VERSION) || defined(cudaStreamLegacy) || !defined(__HIP_PLATFORM_AMD__)
#error "This file should see only HIP's names"
#endif

__global__ void add(int* total, int amount) { atomicAdd(total, amount); }

static void device() {
  hipDeviceProp_t properties;
  hipDeviceProp_tR0000 older;
  int value = 0;
  OK(hipGetDeviceProperties(&properties, 0));
  OK(hipGetDevicePropertiesR0000(&older, 0));
  OK(hipDeviceGetAttribute(&value, hipDeviceAttributeWarpSize, 0));
  TRUE(value == properties.warpSize && value == older.warpSize);
  EQUAL(properties.sharedMemPerBlock, 64 * 1024);
  TRUE(properties.arch.hasDoubles && properties.arch.has3dGrid && !properties.arch.hasDynamicParallelism);

  hipFuncAttributes attributes;
  OK(hipFuncGetAttributes(&attributes, (const void*)add));
  EQUAL(attributes.maxThreadsPerBlock, 1024);
  EQUAL(attributes.maxDynamicSharedSizeBytes, 64 * 1024);
}

static void graph() {
  int *total, amount = 3;
  void* arguments[] = {&total, &amount};
  hipGraph_t graph;
  hipGraphNode_t fill, kernel;
  hipGraphExec_t exec;
  OK(hipMallocManaged(&total, sizeof *total));
  OK(hipGraphCreate(&graph, 0));

  const hipMemsetParams filling = {.dst = total, .elementSize = 4, .height = 1, .pitch = 0, .value = 100, .width = 1};
  const hipKernelNodeParams launch = {.blockDim = 4, .func = (void*)add, .gridDim = 2, .kernelParams = arguments};
  OK(hipGraphAddMemsetNode(&fill, graph, nullptr, 0, &filling));
  OK(hipGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));

  // The value is smaller than CUDA's, and nothing may be written past it.
  struct {
    hipKernelNodeAttrValue value;
    int guard = 7;
  } given{}, read{};
  given.value.accessPolicyWindow = {total, hipAccessPropertyPersisting, 0.5f, hipAccessPropertyStreaming, 4};
  OK(hipGraphKernelNodeSetAttribute(kernel, hipKernelNodeAttributeAccessPolicyWindow, &given.value));
  OK(hipGraphKernelNodeGetAttribute(kernel, hipKernelNodeAttributeAccessPolicyWindow, &read.value));
  TRUE(read.value.accessPolicyWindow.hitRatio == 0.5f && read.value.accessPolicyWindow.num_bytes == 4);
  EQUAL(read.guard, 7);

  hipGraphInstantiateParams parameters = {.result_out = hipGraphInstantiateError};
  OK(hipGraphInstantiateWithParams(&exec, graph, &parameters));
  EQUAL(parameters.result_out, hipGraphInstantiateSuccess);
  OK(hipGraphLaunch(exec, nullptr));
  add<<<1, 1>>>(total, 1000);
  OK(hipDeviceSynchronize());
  EQUAL(*total, 1124);

  hipPointerAttribute_t pointer;
  OK(hipPointerGetAttributes(&pointer, total));
  TRUE(pointer.type == hipMemoryTypeManaged && pointer.isManaged);
  add<<<0, 1>>>(total, 1);
  EQUAL(hipGetLastError(), hipErrorInvalidConfiguration);
}

static void lookUp() {
  void *found = nullptr, *older = nullptr;
  OK(hipGetProcAddress("hipGetDeviceProperties", &found, 600, 0, nullptr));
  OK(hipGetProcAddress("hipGetDeviceProperties", &older, 500, 0, nullptr));
  TRUE(found == (void*)hipGetDevicePropertiesR0600 && older != found);
  OK(hipGetDriverEntryPoint("hipMemcpy", &found, hipEnablePerThreadDefaultStream, nullptr));
  OK(hipGetDriverEntryPoint("hipMemcpy", &older, hipEnableDefault, nullptr));
  TRUE(older == (void*)hipMemcpy && found != older);
  EQUAL(hipGetProcAddress("cuInit", &found, 600, 0, nullptr), hipErrorInvalidValue);
}

static hiprtcResult compile(std::initializer_list<const char*> options) {
  hiprtcProgram program;
  OK(hiprtcCreateProgram(&program, "static_assert(__cplusplus > 201703 && SIZE == 4);", "k.hip", 0, nullptr, nullptr));
  const hiprtcResult result = hiprtcCompileProgram(program, options.size(), options.begin());
  OK(hiprtcDestroyProgram(&program));
  return result;
}

static void compilerOptions() {
  OK(compile({"-std=c++20", "-D", "SIZE=4", "-O3", "--offload-arch=gfx90a", "-mllvm", "-inline-threshold=9", "-Wall"}));
  EQUAL(compile({"-std=c++20", "-DSIZE=4", "-fshort-enums"}), HIPRTC_ERROR_INVALID_OPTION);
  EQUAL(compile({"-std=c++20", "-DSIZE=4", "-mwavefrontsize64"}), HIPRTC_ERROR_INVALID_OPTION);
}

__global__ void moveTexel(hipTextureObject_t from, hipSurfaceObject_t to, float* result) {
  surf1Dwrite(tex1Dfetch<float>(from, 1), to, 400, hipBoundaryModeClamp);
  *result = surf1Dread<float>(to, 4);
}

static void textures() {
  float* texels;
  hipTextureObject_t texture = nullptr;
  hipSurfaceObject_t surface = nullptr;
  hipResourceDesc linear = {hipResourceTypeLinear}, ofArray = {hipResourceTypeArray};
  const hipTextureDesc sampling = {};
  OK(hipMallocManaged(&texels, 8));
  texels[1] = 5;
  linear.res.linear = {texels, hipCreateChannelDesc<float>(), 8};
  OK(hipMallocArray(&ofArray.res.array.array, &linear.res.linear.desc, 2, 0, hipArraySurfaceLoadStore));
  OK(hipCreateTextureObject(&texture, &linear, &sampling, nullptr));
  OK(hipCreateSurfaceObject(&surface, &ofArray));
  moveTexel<<<1, 1>>>(texture, surface, texels);
  OK(hipDeviceSynchronize());
  EQUAL(texels[0], 5);

  float seven = 7;
  void *to = texels, *from = &seven;
  size_t bytes = sizeof seven, start = 0, failed = 0;
  hipMemcpyAttributes attributes = {hipMemcpySrcAccessOrderStream};
  OK(hipMemcpyBatchAsync(&to, &from, &bytes, 1, &attributes, &start, 1, &failed));
  OK(hipDeviceSynchronize());
  TRUE(texels[0] == 7 && failed == SIZE_MAX);
}

int main() {
  device();
  graph();
  lookUp();
  compilerOptions();
  textures();
  return finish();
}
