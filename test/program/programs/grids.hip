// Two devices' grids pass values round a ring, with a barrier across both between the steps.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

__global__ void rotate(int* ring, int steps) {
  const auto grids = cooperative_groups::this_multi_grid();
  if (!grids.is_valid()) {
    printf("alone\n");
    return;
  }
  const int rank = grids.thread_rank();
  ring[rank] = 1000 * grids.num_grids() + 100 * grids.grid_rank() + blockIdx.x;
  for (int step = 0; step < steps; step++) {
    grids.sync();
    const int next = ring[(rank + blockDim.x) % grids.size()];
    grids.sync();
    ring[rank] = next;
  }
}

int main() {
  int *ring, steps = 4;
  hipHostMalloc(&ring, 6 * 40 * sizeof(int));
  void* arguments[] = {&ring, &steps};
  hipLaunchParams launches[2];
  for (int device = 0; device < 2; device++) {
    hipSetDevice(device);
    launches[device] = {reinterpret_cast<void*>(rotate), dim3(4 - 2 * device), dim3(40), arguments};
    hipStreamCreate(&launches[device].stream);
  }
  hipLaunchCooperativeKernelMultiDevice(launches, 2, 0);
  hipDeviceSynchronize();
  for (int block = 0; block < 6; block++) printf("%d ", ring[block * 40 + 39]);
  rotate<<<1, 1>>>(ring, 0);
  return hipDeviceSynchronize();
}
