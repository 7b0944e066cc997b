// Carries a thread's calls to the server, and runs the server's jobs while it waits. shared.h has the protocol.
#include <errno.h>
#include <string.h>

#include "../workers/hosting.h"
#include "core.h"

enum { NOT_READY_STATUS = 600 };
// A call that waits now and then lets the server hold back a thread that is too far ahead.
enum { MOST_DETACHED_IN_A_ROW = 256 };

OWN_LINE atomic_uint callsMade;
static atomic_bool isTaken[SLOT_COUNT] = {true};
static atomic_int threadsSeen;

static _Thread_local struct {
  Slot* slot;
  int number, device, lastError;
  // The calls in `detachedCalls`. All have been served once a later call has been answered.
  int detachedCount;
  size_t detachedBytes;
  // A signal handler may make a call in the midst of another, which then needs a slot of its own.
  volatile int depth;
  volatile bool holdsUpServer;
} thread;

void rouseServer(void) {
  if (shared->serverState == SERVER_AWAKE) return;
  const ServerState state = atomic_exchange(&shared->serverState, SERVER_AWAKE);
  if (state == SERVER_NAPS) wakeAll(&shared->serverState);
  if (state == SERVER_AWAY) {
    shared->bell++;
    wakeAll(&shared->bell);
  }
}

static void post(Call* call) {
  publishCore(&shared->callerCore);
  call->next = shared->newest;
  while (!atomic_compare_exchange_weak(&shared->newest, &call->next, call)) continue;
  rouseServer();
}

static void runPostedJobs(Slot* slot) {
  const bool heldUpServer = thread.holdsUpServer;
  thread.holdsUpServer = true;
  if (atomic_compare_exchange_strong(&slot->jobState, &(int){JOBS_POSTED}, JOBS_RUNNING)) {
    runJobs(slot);
    slot->jobState = NO_JOBS;
    if (slot->serverSleeps) wakeAll(&slot->jobState);
  }
  thread.holdsUpServer = heldUpServer;
}

// Waits until the server has something for the slot's thread. Returns ANSWERED if the server has gone.
static CallerState awaitServer(Slot* slot) {
  const int core = publishCore(&slot->callerCore);
  const uint64_t end = nanoseconds() + spinTime;
  const PoolHead* pool = (const PoolHead*)((char*)shared + POOL_OFFSET);
  while (slot->state == CALLER_SPINS && shared->serverCore != core && nanoseconds() < end) relaxBeside(pool);
  for (int state = slot->state;; state = slot->state) {
    if (state == HAS_JOBS && !atomic_compare_exchange_strong(&slot->state, &state, CALLER_SPINS)) continue;
    if (state >= HAS_JOBS) return state;
    if (!atomic_compare_exchange_weak(&slot->state, &state, CALLER_SLEEPS)) continue;
    if (connection == UNREACHABLE) {
      slot->status = UNREACHABLE_STATUS;
      slot->jobBytes = 0;
      return ANSWERED;
    }
    sleepWhile(&slot->state, CALLER_SLEEPS, 0);
  }
}

void failWaitingCalls(void) {
  for (int index = 0; index < SLOT_COUNT; index++) {
    Slot* slot = slotAt(shared, index);
    if (isTaken[index] && atomic_compare_exchange_strong(&slot->state, &(int){CALLER_SLEEPS}, CALLER_SHOULD_SLEEP)) {
      wakeAll(&slot->state);
    }
  }
}

void* serveJobs(void* unused) {
  pthread_setname_np(pthread_self(), "hipts-service");
  Slot* own = slotAt(shared, 0);
  while (awaitServer(own) == HAS_JOBS) {
    // One signal may stand for both, if the other slot's thread came back in time and the server has gone on.
    Slot* deserted = atomic_exchange(&shared->desertedSlot, NULL);
    if (deserted) runPostedJobs(deserted);
    runPostedJobs(own);
  }
  return unused;
}

static Slot* takeSlot(void) {
  for (int index = 1; index < SLOT_COUNT; index++) {
    if (isTaken[index] || atomic_exchange(&isTaken[index], true)) continue;
    Slot* slot = slotAt(shared, index);
    slot->call = (Call){.thread = thread.number, .slot = index, .argumentsOffset = slot->arguments - (char*)shared};
    return slot;
  }
  say("More than %d threads are using the runtime at once", SLOT_COUNT - 1);
  return NULL;
}

static pthread_key_t threadEnd;

static void endThread(void* unused) {
  (void)unused;
  if (connection != CONNECTED) return;
  callServer(END_THREAD, NULL, 0);
  isTaken[thread.slot->call.slot] = false;
  thread.slot = NULL;
}

__attribute__((constructor)) static void watchThreadEnds(void) { pthread_key_create(&threadEnd, endThread); }

Slot* beginCall(void) {
  // The server is waiting for this thread's job, which a signal handler has interrupted.
  if (thread.holdsUpServer) return NULL;
  if (!thread.slot) {
    thread.number = ++threadsSeen;
    if (!(thread.slot = takeSlot())) return NULL;
    pthread_setspecific(threadEnd, &thread);
  }
  Slot* slot = thread.depth == 0 ? thread.slot : takeSlot();
  if (slot) thread.depth++;
  return slot;
}

Answer finishCall(Slot* slot, int function) {
  const int savedErrno = errno;
  slot->call.function = function;
  slot->call.callerCount = isChecked ? traceCallers(slot->callers, MOST_CALLERS) : 0;
  callsMade++;
  CallerState state;
  do {
    slot->state = CALLER_SPINS;
    post(&slot->call);
    while ((state = awaitServer(slot)) == HAS_JOBS) runPostedJobs(slot);
    if (slot->jobBytes) runJobs(slot);
  } while (state == ERRAND);
  callsMade++;

  const Answer answer = {slot->status, slot->permit};
  // The library's own functions say nothing of the device.
  if (function >> 16) thread.device = slot->device;
  thread.depth--;
  if (slot == thread.slot)
    thread.detachedCount = thread.detachedBytes = 0;
  else
    isTaken[slot->call.slot] = false;
  errno = savedErrno;
  return answer;
}

Answer callServer(int function, const void* arguments, size_t bytes) {
  Slot* slot = beginCall();
  if (!slot) return (Answer){.status = UNREACHABLE_STATUS};
  if (bytes) memcpy(slot->arguments, arguments, bytes);
  return finishCall(slot, function);
}

void* beginDetachedCall(size_t bytes) {
  const size_t taken = sizeof(Call) + (bytes + 15) / 16 * 16;
  if (!thread.slot || thread.depth > 0 || thread.detachedCount == MOST_DETACHED_IN_A_ROW) return NULL;
  if (offsetof(Slot, detachedCalls) + thread.detachedBytes + taken > SLOT_BYTES) return NULL;
  Call* call = (Call*)(thread.slot->detachedCalls + thread.detachedBytes);
  thread.detachedCount++;
  thread.detachedBytes += taken;
  return call + 1;
}

void finishDetachedCall(void* arguments, int function) {
  Call* call = (Call*)arguments - 1;
  *call =
      (Call){NULL, function, thread.number, .isDetached = true, .argumentsOffset = (char*)arguments - (char*)shared};
  const int savedErrno = errno;
  callsMade++;
  post(call);
  errno = savedErrno;
}

bool prepareCall(void) {
  if (!connectToServer()) return false;
  if (hasRegistryNews) tellRegistryNews();
  return true;
}

int hiptsCall(int function, const void* arguments, size_t bytes) {
  return prepareCall() ? callServer(function, arguments, bytes).status : UNREACHABLE_STATUS;
}

int hiptsCurrentDevice(void) { return thread.device; }

int hiptsRemember(int status) {
  if (status != 0 && status != NOT_READY_STATUS) thread.lastError = status;
  return status;
}

int hiptsLastError(bool clears) {
  const int status = thread.lastError;
  if (clears) thread.lastError = 0;
  return status;
}
