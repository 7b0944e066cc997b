// Carries calls from a program's threads to the event loop, and their results back.
//
// A call lies on its thread's stack, and is pushed on a lock-free list. Either side spins only while the other is on
// another core, where it can make progress, and then sleeps on a futex. With no calls coming, the server goes back to
// the event loop, from which the next caller fetches it.
#include <errno.h>
#include <hipts/host/generated_hip.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bridge.h"

// Node-API is a stable ABI, and its headers need not be installed. Weak, so that programs link without them.
#define NODE_API __attribute__((weak)) int
NODE_API napi_get_named_property(void* env, void* object, const char* name, void** result);
NODE_API napi_create_threadsafe_function(void* env, void* function, void* resource, void* resourceName,
                                         size_t queueLimit, size_t threads, void* finalizerData, void* finalizer,
                                         void* context, void* caller, void** result);
NODE_API napi_call_threadsafe_function(void* function, void* data, int blocking);

enum { CALLER_SPIN_NANOSECONDS = 30000, SERVER_SPIN_NANOSECONDS = 30000, SERVER_NAP_NANOSECONDS = 200000 };
enum CallState { CALLER_SPINS, CALLER_SHOULD_SLEEP, CALLER_SLEEPS, ANSWERED };
enum ServerState { SERVER_AWAY, SERVER_AWAKE, SERVER_NAPS };

static struct {
  _Alignas(64) _Atomic(Call*) newest;
  _Alignas(64) atomic_int serverState;
  atomic_int serverCore, callerCore, threads;
  void* fetchServer;
  pthread_key_t threadEnd;
  // A forked child has no event loop.
  bool isServed;
  _Alignas(64) Call* taken;  // The server's own, oldest first.
} channel;

_Alignas(64) atomic_uint callsMade, withdrawals;
static _Thread_local int thisThread, thisDevice;

static uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

static void sleepWhile(atomic_int* word, int value, const struct timespec* limit) {
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, limit);
}

static void wake(atomic_int* word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

// Returns the core. It is written only when it changes, so that both sides keep the cache line.
static int publishCore(atomic_int* word) {
  const int core = sched_getcpu();
  if (*word != core) *word = core;
  return core;
}

// Returns the caller's core.
static int post(Call* call) {
  const int core = publishCore(&channel.callerCore);
  call->thread = thisThread;
  call->next = channel.newest;
  while (!atomic_compare_exchange_weak(&channel.newest, &call->next, call)) continue;
  const int state =
      channel.serverState == SERVER_AWAKE ? SERVER_AWAKE : atomic_exchange(&channel.serverState, SERVER_AWAKE);
  if (state == SERVER_NAPS) wake(&channel.serverState);
  if (state == SERVER_AWAY) napi_call_threadsafe_function(channel.fetchServer, NULL, 0);
  return core;
}

static void awaitAnswer(Call* call, int core) {
  const uint64_t end = nanoseconds() + CALLER_SPIN_NANOSECONDS;
  while (call->state == CALLER_SPINS && channel.serverCore != core && nanoseconds() < end) relax();
  for (int state = call->state; state != ANSWERED; state = call->state) {
    if (atomic_compare_exchange_weak(&call->state, &state, CALLER_SLEEPS)) {
      sleepWhile(&call->state, CALLER_SLEEPS, NULL);
    }
  }
}

void makeCall(Call* call) {
  if (!channel.isServed) {
    call->status = hipErrorNotInitialized;
    return;
  }
  const int savedErrno = errno;
  if (thisThread == 0) {
    thisThread = ++channel.threads;
    pthread_setspecific(channel.threadEnd, &channel);
  }
  uintptr_t callers[MOST_CALLERS];
  call->callers = callers;
  call->callerCount = traceCallers(callers);
  awaitAnswer(call, post(call));
  thisDevice = call->device;
  callsMade++;
  errno = savedErrno;
}

int callRuntime(int function, const void* arguments) {
  Call call = {.arguments = arguments, .function = function};
  makeCall(&call);
  return call.status;
}

void postDetached(Call* call) {
  call->isDetached = true;
  post(call);
  callsMade++;
}

int currentDevice(void) { return thisDevice; }

static void awaitCall(bool mayNap) {
  const int core = publishCore(&channel.serverCore);
  const uint64_t end = nanoseconds() + SERVER_SPIN_NANOSECONDS;
  while (!channel.newest && channel.callerCore != core && nanoseconds() < end) relax();
  if (channel.newest || !mayNap) return;
  channel.serverState = SERVER_NAPS;
  if (!channel.newest) {
    sleepWhile(&channel.serverState, SERVER_NAPS, &(struct timespec){.tv_nsec = SERVER_NAP_NANOSECONDS});
  }
  channel.serverState = SERVER_AWAKE;
  publishCore(&channel.serverCore);
}

// The oldest call. With none, after a short wait if `patience` is 1 and a longer one if it is 2, the server is away.
EXPORT Call* hipts_bridge_take(int patience) {
  if (channel.serverState != SERVER_AWAKE) channel.serverState = SERVER_AWAKE;
  if (!channel.taken) {
    if (patience > 0) awaitCall(patience > 1);
    if (!channel.newest) {
      channel.serverState = SERVER_AWAY;
      if (!channel.newest) return NULL;
      channel.serverState = SERVER_AWAKE;
    }
    for (Call *call = atomic_exchange(&channel.newest, NULL), *older; call; call = older) {
      older = call->next;
      call->next = channel.taken;
      channel.taken = call;
    }
  }
  Call* call = channel.taken;
  channel.taken = call->next;
  return call;
}

// Tells the caller that the answer will take a while, so that it leaves its core to the work.
EXPORT void hipts_bridge_defer(Call* call) {
  atomic_compare_exchange_strong(&call->state, &(int){CALLER_SPINS}, CALLER_SHOULD_SLEEP);
}

EXPORT void hipts_bridge_answer(Call* call, int status, int device, const int* permit) {
  if (call->isDetached) {
    free(call);
    return;
  }
  call->permit = permit;
  call->status = status;
  call->device = device;
  if (atomic_exchange(&call->state, ANSWERED) == CALLER_SLEEPS) wake(&call->state);
}

EXPORT void hipts_bridge_withdraw_permits(void) { withdrawals++; }

// Asks for one callback after another. Every kind takes at most three words, and ignores those that it does not.
static void* runCallbacks(void* unused) {
  pthread_setname_np(pthread_self(), "hipts-callback");
  uintptr_t job[4];
  uintptr_t* const arguments = job;
  while (callRuntime(nextCallbackFunction, &arguments) == hipSuccess) {
    ((void (*)(uintptr_t, uintptr_t, uintptr_t))job[0])(job[1], job[2], job[3]);
  }
  return unused;
}

EXPORT bool hipts_bridge_start_callback_thread(void) {
  pthread_t thread;
  return pthread_create(&thread, NULL, runCallbacks, NULL) == 0 && pthread_detach(thread) == 0;
}

static void endThread(void* unused) {
  callRuntime(endThreadFunction, unused);
  thisThread = 0;
}

static void leaveParent(void) {
  channel.isServed = false;
  withdrawals++;
}

// Takes `exports.name` and `exports.onCall`. The process stays alive from then on.
EXPORT void* napi_register_module_v1(void* env, void* exports) {
  void *name, *onCall;
  napi_get_named_property(env, exports, "name", &name);
  napi_get_named_property(env, exports, "onCall", &onCall);
  napi_create_threadsafe_function(env, onCall, NULL, name, 0, 1, NULL, NULL, NULL, NULL, &channel.fetchServer);
  pthread_key_create(&channel.threadEnd, endThread);
  pthread_atfork(NULL, NULL, leaveParent);
  channel.serverCore = -1;
  channel.isServed = true;
  return exports;
}
