// The task system that ISPC's `launch` calls, and the memory of its buffers.
//
// There is a thread for each core, the caller among them, and each claims the next task with one atomic addition. A
// launch runs to its end before it returns, so tasks cannot launch others. As hipts's workers do, the threads spin for
// a while before they sleep, and each has a core of its own.
#define _GNU_SOURCE
#include <immintrin.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef void Task(void* arguments, int thread, int threads, int index, int count, int x, int y, int z, int countX,
                  int countY, int countZ);

enum { SPIN_CYCLES = 2000000, HUGE_PAGE_BYTES = 2 << 20 };

static struct {
  Task* task;
  void* arguments;
  int count, countX, countY, countZ;
} current;

static int threads;
static _Alignas(64) atomic_int unclaimed;
static _Alignas(64) atomic_int unfinished;
static _Alignas(64) atomic_int launches, sleepers;

static void runTasks(int thread) {
  int done = 0;
  for (int left; (left = atomic_fetch_sub(&unclaimed, 1)) > 0; done++) {
    const int index = current.count - left, row = index / current.countX;
    current.task(current.arguments, thread, threads, index, current.count, index % current.countX, row % current.countY,
                 row / current.countY, current.countX, current.countY, current.countZ);
  }
  atomic_fetch_sub(&unfinished, done);
}

static void* work(void* thread) {
  for (;;) {
    const int seen = launches;
    runTasks((intptr_t)thread);
    for (const uint64_t start = __rdtsc(); launches == seen && __rdtsc() - start < SPIN_CYCLES;) _mm_pause();
    if (launches != seen) continue;
    sleepers++;
    syscall(SYS_futex, &launches, FUTEX_WAIT_PRIVATE, seen, NULL);
    sleepers--;
  }
  return NULL;
}

static void startThreads(void) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int core = 0; core < CPU_SETSIZE; core++) {
    if (!CPU_ISSET(core, &allowed)) continue;
    pthread_t thread = pthread_self();
    if (threads > 0 && pthread_create(&thread, NULL, work, (void*)(intptr_t)threads) != 0) abort();
    threads++;
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(core, &own);
    pthread_setaffinity_np(thread, sizeof own, &own);
  }
}

// Room for one launch's arguments, which are scalars and pointers.
void* ISPCAlloc(void** handle, int64_t size, int32_t alignment) {
  static _Alignas(256) char arguments[4096];
  if (size > (int64_t)sizeof arguments || alignment > 256) abort();
  return *handle = arguments;
}

void ISPCLaunch(void** handle, Task* task, void* arguments, int countX, int countY, int countZ) {
  (void)handle;
  if (threads == 0) startThreads();
  current = (typeof(current)){task, arguments, countX * countY * countZ, countX, countY, countZ};
  unfinished = current.count;
  unclaimed = current.count;
  launches++;
  if (sleepers > 0) syscall(SYS_futex, &launches, FUTEX_WAKE_PRIVATE, threads);
  runTasks(0);
  while (unfinished > 0) _mm_pause();
}

void ISPCSync(void* handle) { (void)handle; }

// Aligned memory in huge pages, which hipts's buffers also get.
void* allocateBuffer(size_t bytes) {
  const size_t rounded = (bytes / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
  void* address = aligned_alloc(HUGE_PAGE_BYTES, rounded);
  if (!address) abort();
  madvise(address, rounded, MADV_HUGEPAGE);
  return address;
}
