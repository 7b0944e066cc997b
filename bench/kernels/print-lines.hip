// One line from each thread.
extern "C" __global__ void printLines() {
  const int line = blockIdx.x * blockDim.x + threadIdx.x;
  printf("thread %d of block %d holds %.3f\n", threadIdx.x, blockIdx.x, line * 0.125);
}
