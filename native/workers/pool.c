// The workers: what each does next, and when it spins or sleeps.
#include "pool.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Waking a thread takes tens of microseconds, so a worker with nothing to do stays up for about as long.
static const uint64_t spinTime = 100 * MICROSECOND;
static const uint64_t longestYield = 500 * MICROSECOND;
static const uint64_t lookInterval = 20 * MICROSECOND;
static const uint64_t spareLifetime = 1000 * MILLISECOND;

static Pool ownPool = {.lock = PTHREAD_MUTEX_INITIALIZER};
Pool* pool = &ownPool;
Worker* workers;

// The lock is held for moments, so sleeping on it is a last resort.
void lockPool(void) {
  for (int attempt = 0; attempt < 200; attempt++) {
    if (pthread_mutex_trylock(&pool->lock) == 0) return;
    relax();
  }
  pthread_mutex_lock(&pool->lock);
}

void unlockPool(void) { pthread_mutex_unlock(&pool->lock); }

bool coreIsFree(void) { return pool->workerCount - pool->sleepers < pool->cores; }

static bool hasNews(const Worker* worker) {
  const Queue* queue = worker->watched;
  return pool->offers != worker->offersSeen || (queue && (queue->submitted != queue->completed || queue->waiters));
}

// Stands in for spinning where the program and its server take all the cores. To pass a core back and forth by yielding
// costs a fraction of a sleep and a wake. But a thread that does not yield in turn keeps it for milliseconds, so after
// that no worker lingers for twenty times as long as was lost.
static bool linger(Worker* worker) {
  static _Atomic uint64_t resumesAt;
  uint64_t now = nanoseconds();
  if (now < resumesAt || atomic_exchange(&pool->head.hasLingerer, true)) return false;
  if (!worker->spinUntil) worker->spinUntil = now + spinTime;
  while (!hasNews(worker) && now < worker->spinUntil) {
    const uint64_t before = now;
    sched_yield();
    now = nanoseconds();
    if (now - before > longestYield) resumesAt = now + least(20 * (now - before), 1000 * MILLISECOND);
  }
  pool->head.hasLingerer = false;
  return hasNews(worker);
}

// Returns whether there is news. Spinners always leave a core to the event loop, and one to a hosting program.
static bool spin(Worker* worker) {
  if (hasNews(worker)) return true;
  bool news = false;
  if (++pool->spinners + (host.memory != NULL) < pool->cores) {
    if (!worker->spinUntil) worker->spinUntil = nanoseconds() + spinTime;
    for (unsigned turn = 1; !(news = hasNews(worker)) && (turn % 16 || nanoseconds() < worker->spinUntil); turn++) {
      relax();
    }
  } else if (host.memory && pool->cores == 2) {
    news = linger(worker);
  }
  pool->spinners--;
  return news;
}

// A `duration` of 0 has no end. Returns whether the time ran out.
static bool sleepUntilNews(Worker* worker, uint64_t duration) {
  const uint64_t end = nanoseconds() + duration;
  const struct timespec deadline = {end / (1000 * MILLISECOND), end % (1000 * MILLISECOND)};
  const bool napping = worker->shares != NULL;
  int status = 0;
  lockPool();
  pool->sleepers++;
  pool->nappers += napping;
  if (!hasNews(worker)) {
    status = duration ? pthread_cond_timedwait(&pool->wake, &pool->lock, &deadline)
                      : pthread_cond_wait(&pool->wake, &pool->lock);
  }
  pool->nappers -= napping;
  pool->sleepers--;
  unlockPool();
  return status == ETIMEDOUT;
}

static bool waitsForHost(const Worker* worker) {
  for (const Share* share = worker->shares; share; share = share->next) {
    if (share->packet->launch.callerTag) return true;
  }
  return false;
}

// Called when every block has polled. They may still be getting on, as from one grid barrier to the next, so the worker
// sleeps only once their state has stopped changing, and then for a fraction of the time that has lasted.
static void backOff(Worker* worker, uint64_t roundStart) {
  const uint64_t now = nanoseconds();
  if (now < worker->nextLook) return;
  const uint64_t digest = digestBlocks(worker);
  const uint64_t end = nanoseconds();
  const bool changed = digest != worker->digest;
  if (changed) worker->stalledSince = now;
  worker->digest = digest;

  const uint64_t stalled = now - worker->stalledSince;
  const bool hostNeedsCore = waitsForHost(worker) && !coreIsFree();
  if (changed || (stalled < 2 * spinTime && !hostNeedsCore)) {
    worker->nextLook = end + most(lookInterval, 8 * (end - now));
  } else {
    const uint64_t round = end - roundStart;
    const uint64_t longest = sweepsAreCounted() ? most(spinTime, round) : most(MILLISECOND, 128 * round);
    sleepUntilNews(worker, least(stalled / 4, longest));
  }
}

// Gives each share a turn, and returns whether all of them only polled.
static bool runShares(Worker* worker) {
  bool onlyPolled = true;
  for (Share** link = &worker->shares; *link;) {
    Share* share = *link;
    CHECKED(onShareStart(worker, share));
    const Progress progress = runShare(worker, share);
    CHECKED(onShareEnd());
    onlyPolled &= progress == POLLING;
    if (progress != FINISHED) {
      link = &share->next;
      continue;
    }
    *link = share->next;
    Queue* completed = finishUnits(share) ? share->queue : NULL;
    free(share);
    if (!worker->shares) {
      worker->watched = completed;
    } else if (completed) {
      lockPool();
      advanceQueue(completed);
      wakeForUnserved();
      unlockPool();
    }
  }
  return onlyPolled;
}

// A program may install a handler at any time, and it must not get the faults of kernels that are launched later.
static void reclaimFaults(void) {
  static atomic_uint claimedAt;
  const unsigned activity = *host.activity;
  if (activity == claimedAt) return;
  claimFaults();
  claimedAt = activity;
}

void adoptThread(Worker* worker, char* stackTop) {
  worker->stackTop = stackTop;
  pthread_setname_np(pthread_self(), "hipts-worker");
  catchFaultsOf(worker);
}

static void* work(void* argument) {
  Worker* worker = argument;
  adoptThread(worker, __builtin_frame_address(0));
  for (;;) {
    const uint64_t roundStart = worker->shares && worker->shares->residents ? nanoseconds() : 0;
    const bool onlyPolled = runShares(worker);
    // Watching the queue spares its next packet a trip through the lock.
    if (worker->watched && !pool->open) spin(worker);

    lockPool();
    if (worker->watched) advanceQueue(worker->watched);
    worker->watched = NULL;
    const bool claimed = claimUnits(worker);
    noteRound(worker);
    wakeForUnserved();
    // What came up during the round may concern a block that had already had its turn.
    const bool news = worker->offersSeen != pool->offers;
    worker->offersSeen = pool->offers;
    unlockPool();

    if (claimed) {
      worker->spinUntil = 0;
      if (host.activity) reclaimFaults();
    } else if (worker->shares) {
      if (onlyPolled && roundStart && !news) backOff(worker, roundStart);
    } else if (!spin(worker)) {
      const bool hasManySpares = worker->spares && worker->spares->next;
      cpu_set_t allowed;
      const bool isBound = bindToCore(worker - workers, pool->workerCount, &allowed);
      const bool ranOut = sleepUntilNews(worker, hasManySpares ? spareLifetime : 0);
      if (isBound) unbind(&allowed);
      if (ranOut) dropSpares(worker);
    }
  }
}

bool startWorkerThread(Worker* worker, void* (*run)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
  pthread_attr_setguardsize(&attributes, STACK_GUARD_BYTES);
  // Workers begin with every signal blocked, so that the process's own go to other threads.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool hasStarted = pthread_create(&worker->thread, &attributes, run, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return hasStarted;
}

static void startWorkers(int count) {
  // The checker's pool has one worker, and the other threads are its team.
  CHECKED(if (!hireTeam(count)) return; count = 1);
  workers = aligned_alloc(_Alignof(Worker), count * sizeof(Worker));
  if (!workers) return;
  memset(workers, 0, count * sizeof(Worker));
  for (Worker* worker = workers; pool->workerCount < count; worker++, pool->workerCount++) {
    worker->number = pool->workerCount;
    if (!startWorkerThread(worker, work, worker)) break;
  }
}

// The first call in the process starts the workers. Returns how many there are.
EXPORT int hipts_start_pool(int count, int cores) {
  lockPool();
  if (!pool->cores) {
    pool->cores = cores;
    pool->clock = nanoseconds;
    for (int i = 0; i < 3; i++) pool->offered[i] = (Link){&pool->offered[i], &pool->offered[i]};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    if (host.memory) pthread_condattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_cond_init(&pool->wake, &attributes);
    claimFaults();
    startWorkers(count);
  }
  unlockPool();
  return pool->workerCount;
}

// Makes blocks that poll look again now.
EXPORT void hipts_nudge(void) {
  lockPool();
  pool->offers++;
  if (pool->nappers) pthread_cond_broadcast(&pool->wake);
  unlockPool();
}
