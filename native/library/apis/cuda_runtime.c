// The functions of libcudart that need no handler. See common.h.

// libcuda's, in the same process.
int cuGetProcAddress_v2(const char* name, void** function, int version, uint64_t flags, void* found);
int cuGetProcAddress_v2_merged(const char* name, void** function, int version, uint64_t flags, void* found);

// Whether code that NVIDIA's nvcc built has registered its kernels. They are machine code for a GPU, and are ignored.
static _Atomic bool hasForeignKernels;

static cudaError_t refuseForeignKernels(void) {
  hiptsSay(
      "This program has kernels that NVIDIA's nvcc built, which cannot run on the CPU device. Build it again from "
      "source with hipts's nvcc, under `hipts exec`");
  return hiptsRemember(cudaErrorNoKernelImageForDevice);
}

static int remember(int status) {
  const bool isUnknownAddress = status == cudaErrorInvalidDeviceFunction || status == cudaErrorInvalidSymbol;
  return isUnknownAddress && hasForeignKernels ? (int)refuseForeignKernels() : hiptsRemember(status);
}

static int refuse(const char* function) { return remember(sayNotSupported(function, notImplemented)); }

static int countDevices(int* count) { return cudaGetDeviceCount(count); }

EXPORT cudaError_t cudaPeekAtLastError(void) { return startDriver(countDevices), hiptsLastError(false); }
EXPORT cudaError_t cudaGetLastError(void) { return startDriver(countDevices), hiptsLastError(true); }

EXPORT cudaError_t cudaGetDevice(int* device) {
  if (!device) return remember(cudaErrorInvalidValue);
  startDriver(countDevices);
  *device = hiptsCurrentDevice();
  return cudaSuccess;
}

EXPORT const char* cudaGetErrorName(cudaError_t status) {
  return findStatus(statusTexts, status)->name ?: unknownStatus;
}

EXPORT const char* cudaGetErrorString(cudaError_t status) {
  return findStatus(statusTexts, status)->description ?: unknownStatus;
}

EXPORT struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind kind) {
  return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

EXPORT cudaError_t cudaGetExportTable(UNUSED const void** table, UNUSED const cudaUUID_t* id) {
  return remember(sayNotSupported("cudaGetExportTable", noExportTables));
}

static cudaError_t lookUp(const char* name, void** function, int version, uint64_t flags, void* found, int usualStream,
                          bool isMerged) {
  startDriver(countDevices);
  flags = flags == DEFAULT_STREAM ? (uint64_t)usualStream : flags;
  return remember((isMerged ? cuGetProcAddress_v2_merged : cuGetProcAddress_v2)(name, function, version, flags, found));
}

// The symbols of a look-up differ in what the default flags mean, and in the types that the function found takes.
#define LOOK_UPS(suffix, usualStream, isMerged)                                                             \
  cudaError_t cudaGetDriverEntryPointByVersion##suffix(const char* name, void** function, unsigned version, \
                                                       unsigned long long flags,                            \
                                                       enum cudaDriverEntryPointQueryResult* found) {       \
    return lookUp(name, function, version, flags, found, usualStream, isMerged);                            \
  }                                                                                                         \
  cudaError_t cudaGetDriverEntryPoint##suffix(const char* name, void** function, unsigned long long flags,  \
                                              enum cudaDriverEntryPointQueryResult* found) {                \
    return lookUp(name, function, CUDART_VERSION, flags, found, usualStream, isMerged);                     \
  }
// Defines: cudaGetDriverEntryPoint{,ByVersion}{,_merged}
LOOK_UPS(, LEGACY_STREAM, false)
LOOK_UPS(_ptsz, PER_THREAD_STREAM, false)
LOOK_UPS(_merged, LEGACY_STREAM, true)
LOOK_UPS(_ptsz_merged, PER_THREAD_STREAM, true)

// What NVIDIA's nvcc generates calls the rest. Registering succeeds, so that a program can still load and use no
// kernel.
EXPORT void** __cudaRegisterFatBinary(UNUSED void* binary) {
  static void* handle;
  hasForeignKernels = true;
  return &handle;
}

static void ignoreRegistration(void) {}
ALIAS(__cudaRegisterFatBinaryEnd, ignoreRegistration);
ALIAS(__cudaUnregisterFatBinary, ignoreRegistration);
ALIAS(__cudaRegisterFunction, ignoreRegistration);
ALIAS(__cudaRegisterVar, ignoreRegistration);
ALIAS(__cudaRegisterHostVar, ignoreRegistration);
ALIAS(__cudaRegisterManagedVar, ignoreRegistration);
ALIAS(__cudaRegisterUnifiedTable, ignoreRegistration);

// A launch whose first step fails goes no further.
ALIAS(__cudaPushCallConfiguration, refuseForeignKernels);
ALIAS(__cudaPopCallConfiguration, refuseForeignKernels);
ALIAS(__cudaGetKernel, refuseForeignKernels);
ALIAS(__cudaLaunchKernel, refuseForeignKernels);
ALIAS(__cudaLaunchKernel_ptsz, refuseForeignKernels);
ALIAS(__cudaInitModule, refuseForeignKernels);
