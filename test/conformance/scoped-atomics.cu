// The `__nv_atomic_*` built-ins, and a lock and a message made of them.
#include <cstdio>

#define HOW __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

struct Cells {
  int word, lock, count, flag, message;
  unsigned long long wide;
  float single;
  double twice;
  short narrow;
};

__global__ void each(Cells* c) {
  __nv_atomic_store_n(&c->word, 12, HOW);
  printf("add %d\n", __nv_atomic_fetch_add(&c->word, 5, HOW));
  printf("sub %d\n", __nv_atomic_fetch_sub(&c->word, 20, HOW));
  printf("max %d\n", __nv_atomic_fetch_max(&c->word, 6, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK));
  printf("min %d\n", __nv_atomic_fetch_min(&c->word, -9, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM));
  printf("and %d\n", __nv_atomic_fetch_and(&c->word, 0xfe, HOW));
  printf("or %d\n", __nv_atomic_fetch_or(&c->word, 0x101, HOW));
  printf("xor %d\n", __nv_atomic_fetch_xor(&c->word, 0x33, HOW));
  __nv_atomic_add(&c->word, 3, HOW), __nv_atomic_sub(&c->word, 1, HOW), __nv_atomic_xor(&c->word, 9, HOW);
  __nv_atomic_or(&c->word, 64, HOW), __nv_atomic_and(&c->word, ~2, HOW);
  __nv_atomic_max(&c->word, 7, HOW), __nv_atomic_min(&c->word, 9999, HOW);
  printf("exchange %d\n", __nv_atomic_exchange_n(&c->word, 1, HOW));

  unsigned long long expected = 1, desired = 1ull << 40, old;
  const bool first = __nv_atomic_compare_exchange(&c->wide, &expected, &desired, false, __NV_ATOMIC_ACQUIRE, HOW);
  const bool second = __nv_atomic_compare_exchange_n(&c->wide, &expected, desired + 1, true, __NV_ATOMIC_RELEASE, HOW);
  __nv_atomic_exchange(&c->wide, &desired, &old, HOW);
  printf("swaps %d %d %llx %llx\n", first, second, expected, old);

  __nv_atomic_add(&c->single, 1.5f, HOW), __nv_atomic_sub(&c->twice, 0.25, HOW);
  short narrow = -3;
  double twice;
  __nv_atomic_store(&c->narrow, &narrow, HOW), __nv_atomic_load(&c->twice, &twice, HOW);
  printf("%g %g %d\n", __nv_atomic_fetch_add(&c->single, 1.0f, HOW), twice, __nv_atomic_load_n(&c->narrow, HOW));
  printf("orders %d %d %d %d %d %d\n", __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE,
         __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST);
  printf("scopes %d %d %d %d %d\n", __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER,
         __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM);
}

__global__ void together(Cells* c) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    c->message = 3;
    __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_store_n(&c->flag, 1, HOW);
  }
  while (!__nv_atomic_load_n(&c->flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE));
  while (__nv_atomic_exchange_n(&c->lock, 1, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE));
  c->count += c->message;
  __nv_atomic_store_n(&c->lock, 0, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
}

int main() {
  Cells* cells;
  cudaMallocManaged(&cells, sizeof *cells);
  *cells = {};
  each<<<1, 1>>>(cells);
  together<<<3, 40>>>(cells);
  const int status = cudaDeviceSynchronize();
  printf("count %d\n", cells->count);
  return status;
}
