// The calls that are answered on their own thread, from what it already knows or by way of other calls.
#include <hipts/host/driver.h>
#include <hipts/host/runtime.h>

#include "bridge.h"

// Any call of the runtime API counts as cuInit, even one that needs nothing else of the runtime.
static void startDriver(void) {
  static atomic_bool hasStarted;
  if (!hasStarted) hasStarted = hiptsCall(startDriverFunction, NULL, 0) == hipSuccess;
}

EXPORT hipError_t hipPeekAtLastError(void) {
  startDriver();
  return hiptsLastError(false);
}

EXPORT hipError_t hipGetLastError(void) {
  startDriver();
  return hiptsLastError(true);
}

EXPORT hipError_t hipExtGetLastError(void) { return hipGetLastError(); }

EXPORT hipError_t hipGetDevice(int* device) {
  if (!device) return remember(hipErrorInvalidValue);
  startDriver();
  *device = hiptsCurrentDevice();
  return hipSuccess;
}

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
