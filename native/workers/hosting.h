// How a program's library hosts the workers, for a runtime that is in another process.
//
// The pool and its queues then lie in memory that both processes map at one address, and each loads this library. The
// runtime's copy creates queues, submits packets and asks to be woken. The program's copy does everything else.
#pragma once

#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../system.h"

enum { POOL_BYTES = 4096 };

// How the pool's memory begins.
typedef struct PoolHead {
  // Set while a worker that has no core of its own waits for work by yielding. A thread that spins should then yield
  // too, since that worker may be what it is waiting for.
  OWN_LINE atomic_bool hasLingerer;
} PoolHead;

// One turn of a loop that spins while the pool may have work to do.
static inline void relaxBeside(const PoolHead* head) { head->hasLingerer ? (void)sched_yield() : relax(); }

typedef struct Host {
  void* memory;  // Zeroed. The pool takes the first POOL_BYTES, and queues the rest.
  size_t bytes;
  void (*wakeRuntime)(void);
  // Told of a bad access by any thread but a worker, before the program's own handler. May be null.
  void (*onHostFault)(void* address);
  // Changes whenever the program may have installed a signal handler and then queued work.
  const atomic_uint* activity;
  // Asked first about a signal in any thread but a worker. If it returns true, the thread goes on.
  bool (*recovers)(const siginfo_t* info, void* context);
  // Gives the calling thread's stack, from the inside out, and returns how many places that has.
  int (*traceCallers)(uintptr_t* places, int room);
} Host;

// Each build of the workers exports one of these. `host` is called before any of the services.
typedef struct Workers {
  void (*host)(const Host* host);
  const Service* services;
} Workers;
extern const Workers hipts_plain_workers, hipts_checked_workers;
