// The functions of libamdhip64 that need no handler. See common.h.

// Of libcudart and libcuda, which are in the same process.
int cudaFuncGetName(const char** name, const void* kernel);
int cuGetProcAddress_v2_merged(const char* name, void** function, int version, uint64_t flags, void* found);

static int remember(int status) { return hiptsRemember(status); }
static int refuse(const char* function) { return remember(sayNotSupported(function, notImplemented)); }
static int countDevices(int* count) { return hipGetDeviceCount(count); }

EXPORT hipError_t hipPeekAtLastError(void) { return startDriver(countDevices), hiptsLastError(false); }
EXPORT hipError_t hipGetLastError(void) { return startDriver(countDevices), hiptsLastError(true); }
ALIAS(hipExtGetLastError, hipGetLastError);

EXPORT hipError_t hipGetDevice(int* device) {
  startDriver(countDevices);
  if (device) *device = hiptsCurrentDevice();
  return remember(device ? hipSuccess : hipErrorInvalidValue);
}

EXPORT int hipGetStreamDeviceId(hipStream_t stream) {
  int device = -1;
  hipStreamGetDevice(stream, &device);
  return device;
}

EXPORT const char* hipGetErrorName(hipError_t status) {
  return findStatus(statusTexts, status)->name ?: "hipErrorUnknown";
}

EXPORT const char* hipGetErrorString(hipError_t status) {
  return findStatus(statusTexts, status)->description ?: unknownStatus;
}

EXPORT hipError_t hipDrvGetErrorName(hipError_t status, const char** name) {
  return giveText(name, findStatus(statusTexts, status)->name);
}

EXPORT hipError_t hipDrvGetErrorString(hipError_t status, const char** text) {
  return giveText(text, findStatus(statusTexts, status)->description);
}

EXPORT hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
  return (hipChannelFormatDesc){x, y, z, w, kind};
}

EXPORT const char* hipKernelNameRefByPtr(const void* kernel, UNUSED hipStream_t stream) {
  const char* name = NULL;
  cudaFuncGetName(&name, kernel);
  return name;
}

EXPORT const char* hipKernelNameRef(hipFunction_t kernel) { return hipKernelNameRefByPtr(kernel, NULL); }

// It names the calls that a tracer is told of, and no tracer can be attached.
EXPORT const char* hipApiName(UNUSED uint32_t id) { return refuse("hipApiName"), "unknown"; }

// From version 6 on, a plain name means the form that ends in R0600, if there is one.
static const Form* findForm(const char* name, int version, bool isPerThread) {
  const size_t length = strlen(name);
  const Form* found = NULL;
  for (const Form* form = forms; form->symbol; form++) {
    if (strncmp(form->symbol, name, length) != 0 || form->isPerThread > isPerThread) continue;
    if (version >= 600 && strcmp(form->symbol + length, "R0600") == 0) return form;
    if (form->symbol[length] == '\0') found = form;
  }
  return found;
}

// HIP, unlike CUDA, counts a name that it lacks as a failure. A file that uses both spellings can ask for the driver's.
static hipError_t lookUp(const char* name, void** function, int version, uint64_t flags, void* found, bool isMerged) {
  if (!name || !function) return remember(hipErrorInvalidValue);
  const Form* form = findForm(name, version, flags == PER_THREAD_STREAM);
  *function = !form ? NULL : isMerged ? form->merged : form->function;
  if (!form && isMerged) cuGetProcAddress_v2_merged(name, function, __HIPTS_CUDA_VERSION, flags, NULL);
  if (found) *(int*)found = *function ? HIP_GET_PROC_ADDRESS_SUCCESS : HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return remember(*function ? hipSuccess : hipErrorInvalidValue);
}

EXPORT hipError_t hipGetProcAddress(const char* name, void** function, int version, uint64_t flags,
                                    hipDriverProcAddressQueryResult* found) {
  return lookUp(name, function, version, flags, found, false);
}

// A merged struct has one layout, whatever the version.
EXPORT hipError_t hipGetProcAddress_merged(const char* name, void** function, UNUSED int version, uint64_t flags,
                                           hipDriverProcAddressQueryResult* found) {
  return lookUp(name, function, HIP_VERSION, flags, found, true);
}

#define LOOK_UP(suffix, usualStream, isMerged)                                                                  \
  hipError_t hipGetDriverEntryPoint##suffix(const char* name, void** function, unsigned long long flags,        \
                                            hipDriverEntryPointQueryResult* found) {                            \
    if (flags > PER_THREAD_STREAM) return remember(hipErrorInvalidValue);                                       \
    return lookUp(name, function, HIP_VERSION, flags == DEFAULT_STREAM ? usualStream : flags, found, isMerged); \
  }
// Defines: hipGetDriverEntryPoint{,_merged}
LOOK_UP(, LEGACY_STREAM, false)
LOOK_UP(_spt, PER_THREAD_STREAM, false)
LOOK_UP(_merged, LEGACY_STREAM, true)
LOOK_UP(_spt_merged, PER_THREAD_STREAM, true)

// Older headers gave these two C++ linkage.
ALIAS(_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j,
      hipExtModuleLaunchKernel);
ALIAS(_Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_,
      hipHccModuleLaunchKernel);
