// The clock, spinning and futexes, for all of hipts's C.
#pragma once

#include <linux/futex.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define OWN_LINE _Alignas(128)
#define MICROSECOND UINT64_C(1000)
#define MILLISECOND (1000 * MICROSECOND)

static inline uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 * MILLISECOND + now.tv_nsec;
}

// One turn of a loop that spins.
static inline void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

// Sleeps while the word has the value, for at most `limit` nanoseconds, which is below a second. 0 is no limit.
// It may return early. The word may be in memory that another process shares.
static inline void sleepWhile(atomic_int* word, int value, uint64_t limit) {
  syscall(SYS_futex, word, FUTEX_WAIT, value, limit ? &(struct timespec){.tv_nsec = limit} : NULL);
}

static inline void wakeAll(atomic_int* word) { syscall(SYS_futex, word, FUTEX_WAKE, INT32_MAX); }

// A function that the server may have a program call, which it asks for by name. A list ends with a null name.
typedef struct Service {
  const char* name;
  void* function;
} Service;
#define SERVICE(function) {#function, function}
