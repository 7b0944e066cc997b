// Every attribute of a device has a value, and CUDA's two APIs agree on it.
#include <initializer_list>

#include "values.h"

int main() {
  // The runtime API keeps these numbers back, or has no name for them.
  const std::initializer_list<int> driversOwn = {44,  92,  93,  94,  96,  102, 103, 104, 105, 107, 110, 122,
                                                 123, 124, 127, 128, 129, 132, 136, 137, 141, 145, 146};
  OK(cuInit(0));
  for (int attribute = 1; attribute < CU_DEVICE_ATTRIBUTE_MAX; attribute++) {
    int ofDriver = -99, ofRuntime = -98;
    bool isShared = true;
    for (int number : driversOwn) isShared &= number != attribute;
    EQUAL(1000 * attribute + cuDeviceGetAttribute(&ofDriver, (CUdevice_attribute)attribute, 0), 1000 * attribute);
    if (!isShared) continue;
    EQUAL(1000 * attribute + cudaDeviceGetAttribute(&ofRuntime, (cudaDeviceAttr)attribute, 0), 1000 * attribute);
    EQUAL(ofRuntime == ofDriver ? 0 : attribute, 0);
  }
  int value;
  EQUAL(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_MAX, 0), CUDA_ERROR_INVALID_VALUE);

  CUdevprop first;
  cudaDeviceProp properties;
  OK(cuDeviceGetProperties(&first, 0));
  OK(cudaGetDeviceProperties(&properties, 0));
  TRUE(first.SIMDWidth == properties.warpSize && first.maxGridSize[1] == properties.maxGridSize[1]);
  TRUE(first.totalConstantMemory == (int)properties.totalConstMem && first.sharedMemPerBlock == 48 * 1024);
  return finish();
}
