// The source of version-1.fatbin.gz, which hipts 0.1.0 built with `hipts run --device cpu -fatbin`.
__device__ int base = 100;

extern "C" __global__ void exchange(int* out) {
  const int t = threadIdx.x;
  while (atomicCAS(&out[32], 0, 1) != 0) continue;
  atomicExch(&out[32], 0);
  __syncthreads();
  out[t] = base + __shfl_xor_sync(~0u, t, 1);
  if (t == 0) printf("%.1f\n", sqrtf(out[0] - 1));
}
