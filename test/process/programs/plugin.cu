// A shared library that launches kernels as it is loaded, used and unloaded. Each build gives VALUE its own number.
#include <cstdio>

static __managed__ int total = VALUE;
static __global__ void add(int value) { atomicAdd(&total, value * VALUE); }

static int addAndRead(int value, int threads) {
  add<<<1, threads>>>(value);
  return cudaDeviceSynchronize() == cudaSuccess ? total : -1;
}

// Each block shape is code of its own, which has to be loaded while the dynamic linker is busy with this library.
static struct Lifetime {
  Lifetime() {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal);
    add<<<1, 1, 0, cudaStreamPerThread>>>(1);
    cudaStreamEndCapture(cudaStreamPerThread, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, cudaStreamPerThread);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    printf("loaded %d, ", addAndRead(0, 2));
  }
  ~Lifetime() { printf("unloaded %d\n", addAndRead(1, 1)); }
} lifetime;

extern "C" int use() { return addAndRead(1, 1); }

extern "C" int copyFromDevice(void* to, size_t bytes) {
  void* from;
  cudaMalloc(&from, bytes);
  const int status = cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
  cudaFree(from);
  return status;
}
