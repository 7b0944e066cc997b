// The server's end of the protocol in native/library/shared.h: takes calls, has jobs run, and answers.
#include "../node_api.h"
#include "server.h"

// A thread that has not come for its jobs by then is probably in a signal handler.
static const uint64_t desertionTime = 10 * MILLISECOND;
static const uint64_t napTime = 200 * MICROSECOND;

typedef enum { NO_WAIT, SPIN_THEN_NAP, NAP } Patience;
enum { NOTHING_TAKEN, WORK_HAS_ENDED };

static void* fetchServer;
static Call* taken;  // Oldest first.

static bool hasNews(void) { return shared->newest || shared->hasWorkEnded; }

static void awaitNews(Patience patience) {
  const int core = publishCore(&shared->serverCore);
  const uint64_t end = patience == SPIN_THEN_NAP ? nanoseconds() + spinTime : 0;
  while (!hasNews() && end && shared->callerCore != core && nanoseconds() < end) relax();
  if (hasNews()) return;
  shared->serverState = SERVER_NAPS;
  if (!hasNews()) sleepWhile(&shared->serverState, SERVER_NAPS, napTime);
  shared->serverState = SERVER_AWAKE;
  publishCore(&shared->serverCore);
}

// Returns the offset of the oldest call, or one of the two values above. After NOTHING_TAKEN the server is away.
EXPORT uint32_t hipts_take(Patience patience) {
  if (shared->serverState != SERVER_AWAKE) shared->serverState = SERVER_AWAKE;
  if (!taken) {
    if (patience != NO_WAIT) awaitNews(patience);
    if (!hasNews()) {
      shared->serverState = SERVER_AWAY;
      if (!hasNews()) return NOTHING_TAKEN;
      shared->serverState = SERVER_AWAKE;
    }
    if (shared->hasWorkEnded && atomic_exchange(&shared->hasWorkEnded, false)) return WORK_HAS_ENDED;
    for (Call *call = atomic_exchange(&shared->newest, NULL), *older; call; call = older) {
      older = call->next;
      call->next = taken;
      taken = call;
    }
  }
  Call* call = taken;
  taken = call->next;
  return (char*)call - (char*)shared;
}

static void tell(Slot* slot, CallerState state) {
  if (atomic_exchange(&slot->state, state) == CALLER_SLEEPS) wakeAll(&slot->state);
}

// Tells the caller that the answer will take a while, so that it leaves its core to the work.
EXPORT void hipts_defer(int index) {
  atomic_compare_exchange_strong(&slotAt(shared, index)->state, &(int){CALLER_SPINS}, CALLER_SHOULD_SLEEP);
}

// The slot holds the answer, and any jobs to run first.
EXPORT void hipts_answer(int index) { tell(slotAt(shared, index), ANSWERED); }

EXPORT void hipts_send_on_errand(int index) { tell(slotAt(shared, index), ERRAND); }

// Returns when the slot's jobs have been run. If the program dies instead, another thread ends this process.
EXPORT void hipts_run_jobs(int index) {
  Slot* slot = slotAt(shared, index);
  const int core = publishCore(&shared->serverCore);
  slot->jobState = JOBS_POSTED;
  tell(slot, HAS_JOBS);
  const uint64_t start = nanoseconds();
  while (slot->jobState != NO_JOBS && slot->callerCore != core && nanoseconds() < start + spinTime) relax();
  if (slot->jobState == NO_JOBS) return;

  slot->serverSleeps = true;
  for (int state; (state = slot->jobState) != NO_JOBS;) {
    if (state == JOBS_POSTED && index != 0 && nanoseconds() > start + desertionTime) {
      shared->desertedSlot = slot;
      tell(slotAt(shared, 0), HAS_JOBS);
    }
    sleepWhile(&slot->jobState, state, state == JOBS_POSTED ? desertionTime : 0);
  }
  slot->serverSleeps = false;
}

EXPORT void hipts_withdraw_permits(void) { shared->withdrawals++; }

void* answerBell(void* unused) {
  for (int heard = 0;;) {
    sleepWhile(&shared->bell, heard, 0);
    heard = shared->bell;
    napi_call_threadsafe_function(fetchServer, NULL, 0);
  }
  return unused;
}

// Takes `exports.name` and `exports.onWake`. The process stays alive from then on.
EXPORT void* napi_register_module_v1(void* env, void* exports) {
  fetchServer = makeWakeFunction(env, exports);
  return exports;
}
