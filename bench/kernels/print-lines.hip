// One line from each thread.
extern "C" __global__ void printLines() {
  const int line = blockIdx.x * blockDim.x + threadIdx.x;
  printf("thread %d of block %d holds %.3f\n", threadIdx.x, blockIdx.x, line * 0.125);
}

// hipts leaves a line with %g to the host.
extern "C" __global__ void printGeneralLines() {
  const int line = blockIdx.x * blockDim.x + threadIdx.x;
  printf("thread %d of block %d holds %.9g\n", threadIdx.x, blockIdx.x, line * 0.125);
}
