// The calls that are answered on their own thread, from what it already knows or by way of other calls.
#include <hipts/host/driver.h>
#include <hipts/host/runtime.h>

#include "bridge.h"

typedef struct LaunchConfiguration {
  dim3 grid, block;
  size_t sharedBytes;
  hipStream_t stream;
} LaunchConfiguration;

// A launch's arguments are evaluated between its push and its pop, and may launch kernels themselves.
enum { MAX_NESTED_LAUNCHES = 16 };
static _Thread_local LaunchConfiguration configurations[MAX_NESTED_LAUNCHES];
static _Thread_local int nestedLaunches;
static _Thread_local hipError_t lastError;

int remember(int status) {
  if (status != hipSuccess && status != hipErrorNotReady) lastError = status;
  return status;
}

// Any call of the runtime API counts as cuInit, even one that needs nothing else of the runtime.
static void startDriver(void) {
  static atomic_bool hasStarted;
  if (!hasStarted) hasStarted = callRuntime(startDriverFunction, NULL) == hipSuccess;
}

EXPORT hipError_t hipPeekAtLastError(void) {
  startDriver();
  return lastError;
}

EXPORT hipError_t hipGetLastError(void) {
  const hipError_t status = hipPeekAtLastError();
  lastError = hipSuccess;
  return status;
}

EXPORT hipError_t hipExtGetLastError(void) { return hipGetLastError(); }

EXPORT hipError_t hipGetDevice(int* device) {
  if (!device) return remember(hipErrorInvalidValue);
  startDriver();
  *device = currentDevice();
  return hipSuccess;
}

EXPORT hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, hipStream_t stream) {
  if (nestedLaunches == MAX_NESTED_LAUNCHES) return remember(hipErrorInvalidConfiguration);
  configurations[nestedLaunches++] = (LaunchConfiguration){grid, block, sharedBytes, stream};
  return hipSuccess;
}

EXPORT hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, hipStream_t* stream) {
  const bool isConfigured = nestedLaunches > 0;
  const LaunchConfiguration top = isConfigured ? configurations[--nestedLaunches] : (LaunchConfiguration){0};
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return isConfigured ? hipSuccess : remember(hipErrorMissingConfiguration);
}

// The handle of a unit's device code is the address of its image.
EXPORT const void* __hipRegisterFatBinary(const void* wrapper) {
  const struct {
    int magic, version;
    const void* image;
  }* fields = wrapper;
  return fields->image;
}

// Modules stay until the process ends, since later destructors may still launch their kernels.
EXPORT void __hipUnregisterFatBinary(const void* image) { (void)image; }

static const char unknown[] = "unrecognized error code";

static const StatusText* textOf(const StatusText* list, int status) {
  static const StatusText unlisted = {-1, "hipErrorUnknown", unknown, NULL, unknown};
  while (list->hipName && list->status != status) list++;
  return list->hipName ? list : &unlisted;
}

EXPORT const char* hipGetErrorName(hipError_t status) { return textOf(runtimeStatuses, status)->hipName; }
EXPORT const char* cudaGetErrorName(hipError_t status) { return textOf(runtimeStatuses, status)->cudaName ?: unknown; }
EXPORT const char* hipGetErrorString(hipError_t status) { return textOf(runtimeStatuses, status)->description; }
EXPORT const char* hiprtcGetErrorString(hiprtcResult status) { return textOf(compilerStatuses, status)->hipName; }
EXPORT const char* nvrtcGetErrorString(hiprtcResult status) { return textOf(compilerStatuses, status)->cudaName; }

static int giveText(const char** result, int status, const char* text) {
  if (!result) return hipErrorInvalidValue;
  *result = textOf(runtimeStatuses, status)->status == status ? text : NULL;
  return *result ? hipSuccess : hipErrorInvalidValue;
}

EXPORT hipError_t hipDrvGetErrorName(hipError_t status, const char** name) {
  return giveText(name, status, hipGetErrorName(status));
}

EXPORT hipError_t hipDrvGetErrorString(hipError_t status, const char** text) {
  return giveText(text, status, hipGetErrorString(status));
}

EXPORT CUresult cuGetErrorName(CUresult status, const char** name) {
  return giveText(name, status, textOf(runtimeStatuses, status)->driverName);
}

EXPORT CUresult cuGetErrorString(CUresult status, const char** text) {
  return giveText(text, status, textOf(runtimeStatuses, status)->description);
}

EXPORT const char* hipKernelNameRefByPtr(const void* kernel, hipStream_t stream) {
  (void)stream;
  const char* name = NULL;
  cudaFuncGetName(&name, kernel);
  return name;
}

EXPORT const char* hipKernelNameRef(hipFunction_t kernel) { return hipKernelNameRefByPtr(kernel, NULL); }
