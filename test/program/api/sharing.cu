// Memory, pools and events that one process exports and another imports.
#include "gate.h"
#include "processes.h"
#include "values.h"

static const unsigned lazily = cudaIpcMemLazyEnablePeerAccess;
static const unsigned forProcesses = cudaEventInterprocess | cudaEventDisableTiming;
static const cudaMemAllocationHandleType asFile = cudaMemHandleTypePosixFileDescriptor;
static const int largeCount = 3 << 20;

__global__ void add(int* to, int amount) { *to += amount; }

// Counts in device memory until the host says to stop, and then reports how far it should have got.
__global__ void countUntil(volatile int* counter, volatile int* stop, volatile int* rounds) {
  for (int round = 1; !*stop; round++) {
    *counter = *counter + 1;
    *rounds = round;
  }
}

static cudaIpcMemHandle_t handleOf(void* memory) {
  cudaIpcMemHandle_t handle = {};
  OK(cudaIpcGetMemHandle(&handle, memory));
  return handle;
}

static int* opened(cudaIpcMemHandle_t handle) {
  int* memory = nullptr;
  OK(cudaIpcOpenMemHandle((void**)&memory, handle, lazily));
  return memory;
}

static cudaStream_t newStream() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

static void exportMemory() {
  int *first = counting(250, 10), *neighbour = counting(250, 500), *large = counting(largeCount), *other, value;
  cudaIpcMemHandle_t handle = handleOf(first), ofInside = handleOf(first + 1);
  OK(memcmp(&handle, &ofInside, sizeof handle));
  OK(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, (CUdeviceptr)first));
  EQUAL(value, 1);
  EQUAL(cudaIpcOpenMemHandle((void**)&other, handle, lazily), cudaErrorDeviceUninitialized);
  EQUAL(cudaIpcCloseMemHandle(first), cudaErrorInvalidValue);
  EQUAL(cudaIpcGetMemHandle(&ofInside, &value), cudaErrorInvalidValue);
  OK(cudaMallocHost(&other, 64));
  EQUAL(cudaIpcGetMemHandle(&ofInside, other), cudaErrorInvalidValue);
  OK(cudaMallocAsync(&other, 64, nullptr));
  EQUAL(cudaIpcGetMemHandle(&ofInside, other), cudaErrorInvalidValue);
  for (int* each : {first, neighbour, large}) tell(handleOf(each));
  meet();
  EQUAL(at(first), 17);
  EQUAL(at(large + largeCount - 1), largeCount);
}

static void importMemory() {
  const auto handle = hear<cudaIpcMemHandle_t>();
  int *first = opened(handle), *other;
  int *neighbour = opened(hear<cudaIpcMemHandle_t>()), *large = opened(hear<cudaIpcMemHandle_t>());
  cudaIpcMemHandle_t unused = {};
  CUdeviceptr base;
  size_t bytes;
  EQUAL(cudaIpcOpenMemHandle((void**)&other, handle, 0), cudaErrorInvalidValue);
  EQUAL(cudaIpcOpenMemHandle((void**)&other, unused, lazily), cudaErrorInvalidValue);
  EQUAL(at(first + 249), 259);
  EQUAL(at(neighbour), 500);
  OK(cuMemGetAddressRange(&base, &bytes, (CUdeviceptr)(first + 1)));
  TRUE(base == (CUdeviceptr)first && bytes == 1000);
  EQUAL(cudaIpcGetMemHandle(&unused, first), cudaErrorInvalidValue);
  EQUAL(cudaFree(first), cudaErrorInvalidValue);
  EQUAL(cudaIpcCloseMemHandle(first + 1), cudaErrorInvalidValue);

  // Each opening needs a closing.
  TRUE(opened(handle) == first);
  OK(cudaIpcCloseMemHandle(first));
  add<<<1, 1>>>(first, 7);
  add<<<1, 1>>>(large + largeCount - 1, 1);
  OK(cudaDeviceSynchronize());
  for (int* each : {first, neighbour, large}) OK(cudaIpcCloseMemHandle(each));
  EQUAL(cudaIpcCloseMemHandle(first), cudaErrorInvalidValue);
  meet();
}

// Exporting neither waits for a kernel that is using the memory, nor loses what it writes.
static void exportWhileInUse() {
  volatile int* flags;
  int* counter = counting(1 << 21);
  OK(cudaMallocHost((void**)&flags, 2 * sizeof(int)));
  flags[0] = flags[1] = 0;
  countUntil<<<1, 1, 0, newStream()>>>(counter, flags, flags + 1);
  while (flags[1] == 0) usleep(100);
  const cudaIpcMemHandle_t handle = handleOf(counter);
  flags[0] = 1;
  OK(cudaDeviceSynchronize());
  tell(handle);
  tell((int)flags[1]);
  meet();
}

static void importWhileInUse() {
  int* counter = opened(hear<cudaIpcMemHandle_t>());
  EQUAL(at(counter), hear<int>());
  OK(cudaIpcCloseMemHandle(counter));
  meet();
}

static void exportEvent() {
  cudaEvent_t event, other;
  cudaIpcEventHandle_t handle;
  cudaGraph_t graph;
  const cudaStream_t stream = newStream();
  int* value = counting(1);
  OK(cudaEventCreateWithFlags(&other, cudaEventDisableTiming));
  EQUAL(cudaIpcGetEventHandle(&handle, other), cudaErrorInvalidResourceHandle);
  OK(cudaEventCreateWithFlags(&event, forProcesses));
  OK(cudaIpcGetEventHandle(&handle, event));
  EQUAL(cudaIpcOpenEventHandle(&other, handle), cudaErrorDeviceUninitialized);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EQUAL(cudaEventRecord(event, stream), cudaErrorStreamCaptureUnsupported);
  OK(cudaStreamEndCapture(stream, &graph));
  add<<<1, 1, 0, stream>>>(value, 0);
  tell(handle);
  tell(handleOf(value));
  meet();
  {
    Gate gate(stream);
    add<<<1, 1, 0, stream>>>(value, 5);
    OK(cudaEventRecord(event, stream));
    meet();
    meet();
  }
  // Now the importer records it.
  meet();
  EQUAL(cudaEventQuery(event), cudaErrorNotReady);
  meet();
  OK(cudaEventSynchronize(event));
  EQUAL(at(value), 25);
  OK(cudaEventDestroy(event));
  meet();
}

static void importEvent() {
  cudaEvent_t event;
  cudaIpcEventHandle_t unused = {};
  const cudaStream_t stream = newStream();
  int* seen;
  OK(cudaMallocHost(&seen, sizeof *seen));
  EQUAL(cudaIpcOpenEventHandle(&event, unused), cudaErrorMapBufferObjectFailed);
  OK(cudaIpcOpenEventHandle(&event, hear<cudaIpcEventHandle_t>()));
  int* value = opened(hear<cudaIpcMemHandle_t>());
  EQUAL(cudaIpcGetEventHandle(&unused, event), cudaErrorInvalidResourceHandle);
  OK(cudaEventQuery(event));
  OK(cudaEventQuery(event));
  meet();
  meet();
  EQUAL(cudaEventQuery(event), cudaErrorNotReady);
  OK(cudaStreamWaitEvent(stream, event));
  OK(cudaMemcpyAsync(seen, value, sizeof *seen, cudaMemcpyDefault, stream));
  EQUAL(cudaStreamQuery(stream), cudaErrorNotReady);
  meet();
  OK(cudaStreamSynchronize(stream));
  EQUAL(*seen, 5);
  {
    Gate gate(stream);
    add<<<1, 1, 0, stream>>>(value, 20);
    OK(cudaEventRecord(event, stream));
    meet();
    meet();
  }
  OK(cudaEventDestroy(event));
  OK(cudaIpcCloseMemHandle(value));
  meet();
}

static void exportPool() {
  cudaMemPool_t pool;
  cudaMemPoolPtrExportData data;
  int file = -1, types = 0, *memory;
  OK(cudaDeviceGetAttribute(&types, cudaDevAttrMemoryPoolSupportedHandleTypes, 0));
  TRUE(types & asFile);
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  EQUAL(cudaMemPoolExportToShareableHandle(&file, pool, asFile, 0), cudaErrorInvalidValue);
  const cudaMemPoolProps properties = {cudaMemAllocationTypePinned, asFile, {cudaMemLocationTypeDevice, 0}};
  OK(cudaMemPoolCreate(&pool, &properties));
  OK(cudaMallocFromPoolAsync(&memory, 64, pool, nullptr));
  OK(cudaMemset(memory, 0, 64));
  EQUAL(cudaMemPoolExportPointer(&data, memory), cudaErrorInvalidValue);
  EQUAL(cudaMemPoolExportToShareableHandle(&file, pool, asFile, 1), cudaErrorInvalidValue);
  OK(cudaMemPoolExportToShareableHandle(&file, pool, asFile, 0));
  EQUAL(cudaMemPoolExportPointer(&data, memory + 1), cudaErrorInvalidValue);
  OK(cudaMemPoolExportPointer(&data, memory));
  OK(cudaDeviceSynchronize());
  tell(data, file);
  close(file);
  meet();
  EQUAL(at(memory), 3);
  OK(cudaFreeAsync(memory, nullptr));
  OK(cudaMemPoolDestroy(pool));
}

static void importPool() {
  cudaMemPool_t pool, own;
  int file = -1, *memory, *again;
  auto data = hear<cudaMemPoolPtrExportData>(&file);
  OK(cudaMemPoolImportFromShareableHandle(&pool, (void*)(long)file, asFile, 0));
  close(file);
  OK(cudaDeviceGetDefaultMemPool(&own, 0));
  EQUAL(cudaMallocFromPoolAsync(&memory, 64, pool, nullptr), cudaErrorInvalidValue);
  EQUAL(cudaDeviceSetMemPool(0, pool), cudaErrorInvalidValue);
  EQUAL(cudaMemPoolExportToShareableHandle(&file, pool, asFile, 0), cudaErrorInvalidValue);
  EQUAL(cudaMemPoolImportPointer((void**)&memory, own, &data), cudaErrorInvalidValue);
  OK(cudaMemPoolImportPointer((void**)&memory, pool, &data));
  OK(cudaMemPoolImportPointer((void**)&again, pool, &data));
  TRUE(again == memory);
  EQUAL(cudaMemPoolExportPointer(&data, memory), cudaErrorInvalidValue);
  add<<<1, 1>>>(memory, 3);
  OK(cudaFreeAsync(memory, nullptr));
  OK(cudaDeviceSynchronize());
  OK(cudaMemPoolDestroy(pool));
  meet();
}

int main() {
  const auto exporter = [] { exportMemory(), exportWhileInUse(), exportEvent(), exportPool(); };
  const auto importer = [] { importMemory(), importWhileInUse(), importEvent(), importPool(); };
  return runBoth(exporter, importer);
}
