// The memory that a program shares with its server, and so the whole protocol between them.
//
// The memory is one anonymous file, which both map at the same address. It has four parts: this header, a slot for each
// of the program's threads, the workers' pool, and a heap that the server manages. Device memory is not in it.
//
// A thread copies a call's arguments into its slot, pushes the call on a lock-free list, and waits. The server cannot
// reach the program's memory, so it writes jobs into the slot, which the waiting thread runs: at once if the server
// needs their result, and otherwise as the call returns. A service thread runs the jobs that belong to no call.
//
// Either side spins only while the other is on another core, where it can make progress, and then sleeps on a futex.
// Each holds a robust mutex for as long as it lives, from which the other learns of its end.
//
// src/capi/bridge/layout.ts has the same layout, and a test compares the two.
#pragma once

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

#include "../system.h"

enum { SLOT_COUNT = 4096, MOST_CALLERS = 16, ARGUMENT_BYTES = 40 << 10, JOB_BYTES = 56 << 10 };
#define SLOT_BYTES (UINT64_C(128) << 10)
#define SLOTS_OFFSET (UINT64_C(1) << 20)
#define POOL_OFFSET (SLOTS_OFFSET + SLOT_COUNT * SLOT_BYTES)
#define HEAP_OFFSET (UINT64_C(7) << 30)
#define SHARED_BYTES (UINT64_C(8) << 30)

// The descriptors with which a server is started. It closes the second when it is ready, or by dying.
enum { MEMORY_DESCRIPTOR = 3, READY_DESCRIPTOR = 4 };
// Names the descriptor of the memory, in a program that its server has started.
#define OFFER_VARIABLE "__HIPTS_SERVER"

// The functions of table 0, which the library calls for itself. A call's number is (table << 16) + function.
enum { OPEN_DEVICES, END_THREAD, NEXT_CALLBACK, NOTE_HOST_FAULT, MANAGE_VARIABLE, FORGET_UNIT, FINISH };

typedef struct Call {
  struct Call* next;
  int function, thread;
  int slot;
  int callerCount;           // How many of the slot's `callers` are this call's.
  int isDetached;            // Its thread has gone on without waiting for the answer.
  uint32_t argumentsOffset;  // From the start of the memory.
} Call;

// COPY_JOB is `memcpy(words[0], words[1], words[2])`. PEEK_JOB is the same for whole aligned words, but sanitizers do
// not see it, so it may read beside an object. CALL_JOB calls `words[0]` with the next eight.
typedef enum { COPY_JOB, PEEK_JOB, CALL_JOB } JobKind;
typedef struct Job {
  JobKind kind;
  uint32_t bytes;  // Up to the next job. Data may follow the words.
  uintptr_t words[];
} Job;

// After ERRAND, the thread runs the jobs and posts the call again. The server goes on with other calls meanwhile.
typedef enum { CALLER_SPINS, CALLER_SHOULD_SLEEP, CALLER_SLEEPS, HAS_JOBS, ERRAND, ANSWERED } CallerState;
typedef enum { NO_JOBS, JOBS_POSTED, JOBS_RUNNING } JobState;

typedef struct Slot {
  OWN_LINE Call call;
  atomic_int state;  // A CallerState.
  int status, device;
  uint32_t jobBytes;
  // Set if the call may be repeated without waiting for the server; see repeats.c.
  const int* permit;
  atomic_int callerCore;

  OWN_LINE atomic_int jobState;
  atomic_int serverSleeps;
  intptr_t jobResult;  // Of the last CALL_JOB, with its `errno`.
  int jobError;

  uintptr_t callers[MOST_CALLERS];
  OWN_LINE char arguments[ARGUMENT_BYTES];
  char jobs[JOB_BYTES];
  char detachedCalls[];
} Slot;

typedef enum { SERVER_STARTS, SERVER_READY, ADDRESS_TAKEN } ServerStage;
// A server that is away is in its event loop, from which a thread that sleeps on `bell` fetches it.
typedef enum { SERVER_AWAY, SERVER_AWAKE, SERVER_NAPS } ServerState;

typedef struct Shared {
  void* address;  // Of this.
  pid_t program, server;
  void* findService;  // In the program: takes a name, and gives the function.
  pthread_mutex_t programLife, serverLife;
  ServerStage stage;
  char scratchPrefix[PATH_MAX];  // How the paths of the server's temporary folders begin.
  char symbolizer[PATH_MAX];     // For a program that its server has started.

  OWN_LINE _Atomic(Call*) newest;
  OWN_LINE atomic_int serverState;
  atomic_int serverCore, callerCore, bell;
  atomic_int hasWorkEnded;
  _Atomic(Slot*) desertedSlot;  // Its thread has not come for its jobs, so the service thread runs them.
  OWN_LINE atomic_uint withdrawals;
} Shared;

static const uint64_t spinTime = 30 * MICROSECOND;

// Slot 0 is the service thread's.
static inline Slot* slotAt(Shared* shared, int index) {
  return (Slot*)((char*)shared + SLOTS_OFFSET + index * SLOT_BYTES);
}

// Returns the core. It is written only when it changes, so that both sides keep the cache line.
static inline int publishCore(atomic_int* word) {
  const int core = sched_getcpu();
  if (*word != core) *word = core;
  return core;
}

// shared.c, which both sides have.
// Creates and maps the memory, at an address that depends on `attempt`. Null, with `errno`, if that fails.
Shared* createShared(int attempt, int* descriptor);
// Maps memory that the other side has created. Null if its address is taken here.
Shared* mapShared(int descriptor);
// Removes the temporary folders of a server that is ending or has ended.
void removeScratch(const Shared* shared);
