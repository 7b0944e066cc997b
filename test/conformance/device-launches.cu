// nvcc: -rdc=true
// Launches from device code: their order, their arguments, their errors, and the rest of the device's runtime.
#include <cstdio>

struct Wide {
  char tag;
  double weight;
  int cells[40];
};

__global__ void append(int* log, int digit) { *log = *log * 10 + digit; }
__global__ void show(const int* values, int count) {
  for (int i = 0; i < count; i++) printf("%d%c", values[i], i + 1 < count ? ' ' : '\n');
}

// A grid is complete only when its children are, and tail launches come after all the others.
__global__ void middle(int* log) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 3);
  append<<<1, 1>>>(log, 2);
}
__global__ void ordered(int* log) {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 6);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 7);
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  append<<<1, 1, 0, first>>>(log, 1);
  middle<<<1, 1, 0, first>>>(log);
  append<<<1, 1, 0, first>>>(log, 4);
  cudaEventRecord(event, first), cudaStreamWaitEvent(second, event, 0);
  append<<<1, 1, 0, second>>>(log, 5);
  cudaEventDestroy(event), cudaStreamDestroy(first), cudaStreamDestroy(second);
}

__global__ void tree(int* counts, int depth) {
  atomicAdd(&counts[depth], 1);
  if (depth < 3) tree<<<2, 2>>>(counts, depth + 1);
}

template <class Value, class Change>
__global__ void apply(Value* values, Change change) {
  values[threadIdx.x] = change(values[threadIdx.x]);
}
__global__ void unpack(int* out, char small, Wide wide, long long big = 1ll << 33) {
  extern __shared__ int tile[];
  tile[threadIdx.y] = wide.cells[39 - threadIdx.y];
  __syncthreads();
  if (threadIdx.y == 0) atomicAdd(out, tile[2] + small + wide.tag + int(wide.weight) + (big >> 32) + blockIdx.z);
}
__device__ void launchThrough(void (*kernel)(int*, int), int* log) { kernel<<<1, 1>>>(log, 9); }
__global__ void arguments(int* out) {
  Wide wide = {5, 100.5};
  for (int i = 0; i < 40; i++) wide.cells[i] = i * 1000;
  unpack<<<dim3(1, 1, 2), dim3(1, 3), 3 * sizeof(int)>>>(out, 20, wide);
  const int step = out[4] + 4;
  apply<<<1, 2>>>(out + 1, [step](int value) { return value + step; });
  launchThrough(append, out + 3);
}

__global__ void errors(int* out) {
  append<<<1, 2048>>>(out, 1);
  const int peeked = cudaPeekAtLastError(), taken = cudaGetLastError();
  printf("too many threads: %d %d %d\n", peeked, taken, cudaGetLastError());
  append<<<0, 1>>>(out, 1);
  printf("no blocks: %d\n", cudaGetLastError());
  append<<<1, 1, 1 << 20>>>(out, 1);
  printf("too much shared memory: %d\n", cudaGetLastError());
  cudaStream_t stream;
  cudaEvent_t event;
  printf("a blocking stream: %d\n", cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  printf("a timed event: %d\n", cudaEventCreateWithFlags(&event, cudaEventDefault));
  printf("the last: %d\n", cudaGetLastError());
  printf("%s: %s\n", cudaGetErrorName(cudaErrorInvalidValue), cudaGetErrorString(cudaErrorInvalidValue));
  int device = -1, lanes = 0;
  cudaGetDevice(&device), cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, device);
  printf("device %d, warps of %d\n", device, lanes);
}

// Only tail launches can fill the pool of pending ones.
__global__ void count(int* out) { atomicAdd(out, 1); }
__global__ void many(int* out) {
  for (int i = 0; i < 2100; i++) count<<<1, 1>>>(out);
  out[2] = cudaGetLastError();
}
__global__ void manyTails(int* out) {
  for (int i = 0; i < 2100; i++) count<<<1, 1, 0, cudaStreamTailLaunch>>>(out + 1);
  out[3] = cudaGetLastError();
}

__global__ void release(int* block) { cudaFree(block); }
__global__ void copies(int* out) {
  int* block;
  cudaMalloc(&block, 4 * sizeof(int));
  cudaMemsetAsync(block, 0, 4 * sizeof(int));
  append<<<1, 1>>>(block + 1, 8);
  cudaMemcpyAsync(out, block, 4 * sizeof(int), cudaMemcpyDeviceToDevice);
  release<<<1, 1, 0, cudaStreamTailLaunch>>>(block);
}

int main() {
  int* out;
  cudaMalloc(&out, 8 * sizeof(int));
  const auto run = [&](const char* name, auto launch) {
    printf("%s\n", name);
    cudaMemset(out, 0, 8 * sizeof(int));
    launch();
    show<<<1, 1>>>(out, 4);
    printf("status %d\n", cudaDeviceSynchronize());
  };
  run("order", [&] { ordered<<<1, 1>>>(out); });
  run("recursion", [&] { tree<<<1, 3>>>(out, 0); });
  run("arguments", [&] { arguments<<<1, 1>>>(out); });
  run("errors", [&] { errors<<<1, 1>>>(out); });
  run("many", [&] { many<<<1, 1>>>(out), manyTails<<<1, 1>>>(out); });
  run("copies", [&] { copies<<<1, 1>>>(out); });
  run("in a graph, twice", [&] {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    middle<<<1, 1, 0, stream>>>(out);
    append<<<1, 1, 0, stream>>>(out, 4);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph);
    cudaGraphLaunch(exec, stream), cudaGraphLaunch(exec, stream);
  });
}
