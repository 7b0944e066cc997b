// The kernels of the GPU's launch rows. Each stores one value, which is checked.

extern "C" __global__ void storeSum(int* out, int index, int base, float scale) {
  out[index] = base + int(scale) * index;
}

extern "C" __global__ void storeSumAgain(int* out, int index, int base, float scale) {
  out[index] = base + int(scale * index);
}

extern "C" __global__ void storeSumOnceMore(int* out, int index, int base, float scale) {
  out[index] = int(scale) * index - -base;
}

// Only the last thread stores, and its value shows the launch's shape.
extern "C" __global__ void storeWithShape(int* out, int index, int base, float scale) {
  if (blockIdx.x + 1 < gridDim.x || threadIdx.x + 1 < blockDim.x) return;
  out[index] = base + int(scale) * index + gridDim.x + 100 * blockDim.x;
}

extern "C" __global__ void spin(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}
