// Keeps workers off each other's cores. Linux often wakes a thread on its waker's core, most of all in a virtual
// machine, and takes milliseconds to part them. So a worker is bound to a core of its own, but only while it sleeps.
#include "pool.h"

bool bindToCore(int rank, int count, cpu_set_t* allowed) {
  if (sched_getaffinity(0, sizeof *allowed, allowed) != 0 || CPU_COUNT(allowed) != count) return false;
  cpu_set_t own;
  CPU_ZERO(&own);
  for (int core = 0; rank >= 0; core++) {
    if (CPU_ISSET(core, allowed) && rank-- == 0) CPU_SET(core, &own);
  }
  return sched_setaffinity(0, sizeof own, &own) == 0;
}

void unbind(const cpu_set_t* allowed) { sched_setaffinity(0, sizeof *allowed, allowed); }
