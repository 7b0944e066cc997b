// Finds the library's functions by name. For CUDA's driver, the version of CUDA picks among a function's forms.
#include <ctype.h>
#include <dlfcn.h>
#include <hipts/host/driver.h>
#include <string.h>

#include "bridge.h"

static CUresult createContextWithAffinity(CUcontext* result, void* affinities, int count, unsigned flags,
                                          CUdevice device) {
  return cuCtxCreate_v4(result, &(CUctxCreateParams){affinities, count, NULL}, flags, device);
}

static CUresult getContextsOfStream(CUstream stream, CUcontext* context, void** greenContext) {
  if (greenContext) *greenContext = NULL;
  return cuStreamGetCtx(stream, context);
}

static CUresult getAddressWithoutResult(const char* name, void** function, int version, uint64_t flags) {
  const CUresult status = cuGetProcAddress(name, function, version, flags, NULL);
  return status == CUDA_SUCCESS && !*function ? CUDA_ERROR_NOT_FOUND : status;
}

// A name means the last of its rows that is not newer than the version asked for, or else the symbol of that name.
static const struct Form {
  const char* name;
  int since;
  void* function;
} forms[] = {
    {"cuCtxCreate", 11040, createContextWithAffinity},
    {"cuCtxCreate", 12050, cuCtxCreate_v4},
    {"cuCtxGetDevice", 13000, cuCtxGetDevice_v2},
    {"cuCtxSynchronize", 13000, cuCtxSynchronize_v2},
    {"cuGetProcAddress", 0, getAddressWithoutResult},
    {"cuGetProcAddress", 12000, cuGetProcAddress},
    {"cuGraphAddDependencies", 12030, cuGraphAddDependencies_v2},
    {"cuGraphAddNode", 12030, cuGraphAddNode_v2},
    {"cuGraphExecUpdate", 12000, cuGraphExecUpdate_v2},
    {"cuGraphGetEdges", 12030, cuGraphGetEdges_v2},
    {"cuGraphNodeGetDependencies", 12030, cuGraphNodeGetDependencies_v2},
    {"cuGraphNodeGetDependentNodes", 12030, cuGraphNodeGetDependentNodes_v2},
    {"cuGraphRemoveDependencies", 12030, cuGraphRemoveDependencies_v2},
    {"cuMemAdvise", 12020, cuMemAdvise_v2},
    {"cuMemPrefetchAsync", 12020, cuMemPrefetchAsync_v2},
    {"cuStreamGetCaptureInfo", 11030, cuStreamGetCaptureInfo_v2},
    {"cuStreamGetCaptureInfo", 12030, cuStreamGetCaptureInfo_v3},
    {"cuStreamGetCtx", 12050, getContextsOfStream},
    {"cuStreamUpdateCaptureDependencies", 12030, cuStreamUpdateCaptureDependencies_v2},
};

static void* exportedAs(const char* name) { return dlsym(dlopen("libhipts.so", RTLD_NOW | RTLD_NOLOAD), name); }

// A function is asked for by its plain name, never by that of one of its forms.
static void* driverFunction(const char* name, int version) {
  if (strncmp(name, "cu", 2) != 0 || !isupper(name[2]) || strchr(name, '_')) return NULL;
  void* function = exportedAs(name);
  for (size_t row = 0; row < sizeof forms / sizeof *forms; row++) {
    if (strcmp(forms[row].name, name) == 0 && forms[row].since <= version) function = forms[row].function;
  }
  return function;
}

static void giveResult(const void* function, hipDriverProcAddressQueryResult* found) {
  if (found) *found = function ? HIP_GET_PROC_ADDRESS_SUCCESS : HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

// Each of HIP's functions has one form. HIP, unlike CUDA, counts a name that it lacks as a failure.
EXPORT hipError_t hipGetProcAddress(const char* name, void** function, int version, uint64_t flags,
                                    hipDriverProcAddressQueryResult* found) {
  (void)version, (void)flags;
  if (!name || !function) return remember(hipErrorInvalidValue);
  *function = strncmp(name, "hip", 3) == 0 ? exportedAs(name) : driverFunction(name, CUDA_VERSION);
  giveResult(*function, found);
  return remember(*function ? hipSuccess : hipErrorInvalidValue);
}

// What the null stream means is chosen when the program is built, so the flags that would choose it are only checked.
EXPORT CUresult cuGetProcAddress(const char* name, void** function, int version, uint64_t flags,
                                 hipDriverProcAddressQueryResult* found) {
  if (!name || !function || version > CUDA_VERSION || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  *function = driverFunction(name, version);
  giveResult(*function, found);
  return CUDA_SUCCESS;
}

EXPORT hipError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                                   unsigned long long flags, hipDriverProcAddressQueryResult* found) {
  const hipError_t status = hipInit(0);
  return status != hipSuccess ? status : remember(cuGetProcAddress(name, function, version, flags, found));
}

EXPORT hipError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                          hipDriverProcAddressQueryResult* found) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDA_VERSION, flags, found);
}
