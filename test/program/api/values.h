// Puts values into device memory and reads them back, for programs that test the host API.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include "expect.h"

template <class Value>
Value at(const Value* device) {
  Value value{};
  OK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDefault));
  return value;
}

inline int at(CUdeviceptr device) { return at((const int*)device); }

// Device memory that holds `first`, `first + 1`, and so on.
inline int* counting(int count, int first = 0) {
  int *device = nullptr, *host = new int[count];
  for (int index = 0; index < count; index++) host[index] = first + index;
  OK(cudaMalloc(&device, count * sizeof(int)));
  OK(cudaMemcpy(device, host, count * sizeof(int), cudaMemcpyHostToDevice));
  OK(cudaDeviceSynchronize());
  delete[] host;
  return device;
}
