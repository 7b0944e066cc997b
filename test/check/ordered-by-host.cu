// Right ways of ordering streams and the host, in none of which the checker may find a race.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <thread>

enum { COUNT = 5000 };

__global__ void add(int* data, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) data[i]++;
}

static int* data;
static cudaStream_t first, second, blocking;
static cudaEvent_t event;

static void start(cudaStream_t stream, int offset = 0, int count = COUNT) {
  add<<<4, 256, 0, stream>>>(data + offset, count);
}

static void waits() {
  start(first);
  while (cudaStreamQuery(first) != cudaSuccess) continue;
  data[0]++;
  start(second);
  cudaEventRecord(event, second);
  while (cudaEventQuery(event) != cudaSuccess) continue;
  start(first);
  cudaEventRecord(event, first);
  cudaEventSynchronize(event);
  data[0]++;
  start(second);
  int* other;
  cudaMalloc(&other, 4);
  cudaFree(other);
}

static void legacyStream() {
  start(blocking);
  usleep(2000);
  start(0);
  usleep(2000);
  start(blocking);
  cudaStream_t brief;
  cudaStreamSynchronize(blocking);
  cudaStreamCreate(&brief);
  start(brief);
  cudaStreamDestroy(brief);
  int seen;
  cudaMemcpy(&seen, data, sizeof seen, cudaMemcpyDefault);
}

static void otherThread() {
  start(first);
  std::thread([] { cudaStreamSynchronize(first); }).join();
}

static void hostFunction() {
  static std::atomic<bool> isDone;
  start(first);
  cudaLaunchHostFunc(first, [](void*) { data[0]++, isDone = true; }, nullptr);
  while (!isDone) continue;
}

static void gate() {
  static std::atomic<bool> isOpen;
  cudaLaunchHostFunc(
      first,
      [](void*) {
        while (!isOpen) usleep(100);
      },
      nullptr);
  start(first);
  start(second);
  cudaStreamSynchronize(second);
  isOpen = true;
  cudaStreamSynchronize(first);
}

// The halves share a page and a line, and the host reads a file into one while a kernel has the other.
static void halves() {
  const int half = 4099, file = open("/dev/zero", O_RDONLY);
  start(first, 0, half);
  if (read(file, data + half, sizeof(int) * (COUNT - half)) < 0) perror("read");
  start(second, half, COUNT - half);
  cudaStreamSynchronize(first);
  data[half - 1]++;
  cudaStreamSynchronize(second);
  close(file);
}

__global__ void addAndRaise(int* data, volatile int* flag) {
  data[0]++;
  __threadfence_system();
  *flag = 1;
}
__global__ void awaitFlag(volatile int* flag) {
  while (*flag == 0) continue;
}

static void flags() {
  int* flag;
  cudaMallocHost(&flag, 3 * sizeof(int));
  flag[0] = flag[1] = flag[2] = 0;
  addAndRaise<<<1, 1, 0, first>>>(data, flag);
  while (((volatile int*)flag)[0] == 0) continue;
  data[0]++;

  awaitFlag<<<1, 1, 0, second>>>(flag + 1);
  start(second);
  addAndRaise<<<1, 1, 0, first>>>(data, flag + 1);
  cudaDeviceSynchronize();

  awaitFlag<<<1, 1, 0, first>>>(flag + 2);
  ((volatile int*)flag)[2] = 1;
  cudaFreeHost(flag);
}

static void pools() {
  for (int round = 0; round < 3; round++) {
    int* memory;
    cudaMallocAsync(&memory, 64, first);
    cudaStreamSynchronize(first);
    cudaMemsetAsync(memory, 0, 64, second);
    add<<<1, 16, 0, second>>>(memory, 16);
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event);
    cudaFreeAsync(memory, first);
  }
}

__global__ void countThreads(int* count) { atomicAdd_system(count, 1); }

// As in a program that would use malloc's memory if the device said that it could.
static void sharedCounter() {
  int reachesPageable, *count;
  cudaDeviceGetAttribute(&reachesPageable, cudaDevAttrPageableMemoryAccess, 0);
  if (reachesPageable)
    count = new int;
  else
    cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  countThreads<<<2, 32>>>(count);
  __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  cudaDeviceSynchronize();
  data[0] = *count;
}

// Each thread waits for its own copy, while the calls of the others come and go.
static void copyingThreads() {
  std::atomic<int> sum{0};
  std::thread threads[4];
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      int *source, *pinned;
      cudaMalloc(&source, sizeof(int));
      cudaMallocHost(&pinned, sizeof(int));
      for (int round = 0; round < 100; round++) {
        cudaMemset(source, 1, sizeof(int));
        cudaMemcpy(pinned, source, sizeof(int), cudaMemcpyDeviceToHost);
        sum += *pinned & 1;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  data[0] = sum;
}

int main() {
  cudaMallocManaged(&data, COUNT * sizeof(int));
  for (int i = 0; i < COUNT; i++) data[i] = 0;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaStreamCreate(&blocking);
  cudaEventCreate(&event);
  for (auto idiom :
       {waits, legacyStream, otherThread, hostFunction, gate, halves, flags, pools, sharedCounter, copyingThreads}) {
    idiom();
    printf("%d ", data[0]);
  }
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
