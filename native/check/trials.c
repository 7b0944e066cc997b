// Runs a launch on all cores, without making its reports depend on timing.
//
// Most launches have no fault, and their blocks leave each other's memory alone. Such blocks give the same result in
// any order. So a launch first gets a *trial*: a team of threads shares out its blocks, checks them as usual, and saves
// each line before it is written. The trial fails on any finding, if two blocks conflict, or if a block does something
// that depends on others, such as waiting, fencing or calling the host. Memory is then put back as it was, and the
// pool's worker runs the launch in order. All reports come from such runs.
//
// A kernel that has vector code for its trials (warps.c) is tried with that first, and then with its scalar code.
#include <stdlib.h>
#include <string.h>

#include "check.h"

// Waking the team takes as long as checking some hundreds of threads.
enum { LEAST_THREADS_FOR_TEAM = 512, CLAIMS_PER_MEMBER = 16, MOST_BLOCKS_PER_CLAIM = 16 };
// A kernel whose trials keep failing goes without one for more and more of its launches.
enum { DOUBTED_KERNELS = 251, MOST_FAILURES = 8 };

typedef struct Member {
  Worker own;
  Worker* worker;  // The first member is the pool's worker.
  Packet packet;
  Run run;
  Cache cache;
} Member;

static struct {
  pthread_mutex_t lock;
  pthread_cond_t opened, emptied;
  Member* members;
  int size, started, called;
  uint32_t trial;
  bool isOpen;
  atomic_int working;
  _Atomic(const Packet*) tried;
  OWN_LINE _Atomic uint64_t nextBlock;
} team = {.lock = PTHREAD_MUTEX_INITIALIZER, .opened = PTHREAD_COND_INITIALIZER, .emptied = PTHREAD_COND_INITIALIZER};

static struct Doubt {
  uintptr_t code;
  uint32_t failures, launchesLeft;
} doubts[DOUBTED_KERNELS];

bool hireTeam(int size) {
  team.members = reserve(size * sizeof(Member));
  team.size = size;
  team.started = 1;
  return team.members;
}

_Noreturn void giveUpTrial(Run* run) { escape(run->worker, ABORTED); }

static void failTrial(void) {
  for (Member* member = team.members; member < team.members + team.called; member++) {
    member->packet.failure = ABORTED;
    interruptIfRunning(member->worker, &member->packet);
  }
}

void onInterrupt(const Packet* packet) {
  if (packet == team.tried) failTrial();
}

static void takePart(Member* member) {
  static Queue noQueue;
  const uint64_t count = member->run.blockCount;
  const uint64_t claim = least(divideUp(count, team.called * CLAIMS_PER_MEMBER), MOST_BLOCKS_PER_CLAIM);
  for (uint64_t first; !member->packet.failure && (first = atomic_fetch_add(&team.nextBlock, claim)) < count;) {
    Share share = {.queue = &noQueue, .packet = &member->packet, first, least(first + claim, count), .residency = 1};
    if (runShare(member->worker, &share) == FINISHED) continue;
    // A block waits. Once its packet has failed, another turn gives the block's memory back.
    member->packet.failure = ABORTED;
    runShare(member->worker, &share);
  }
  if (!member->packet.failure) closeLines(&member->run, NULL);
  if (member->packet.failure) failTrial();
  abandonLines(&member->cache);
}

static void* serveTrials(void* argument) {
  Member* member = argument;
  adoptThread(member->worker, __builtin_frame_address(0));
  pthread_mutex_lock(&team.lock);
  for (uint32_t last = 0;;) {
    while (!team.isOpen || team.trial == last || member - team.members >= team.called)
      pthread_cond_wait(&team.opened, &team.lock);
    last = team.trial;
    team.working++;
    pthread_mutex_unlock(&team.lock);
    takePart(member);
    pthread_mutex_lock(&team.lock);
    if (--team.working == 0) pthread_cond_signal(&team.emptied);
  }
}

static int membersFor(const HiptsLaunch* launch) {
  const uint64_t blocks = volume(launch->gridSize);
  const int wanted = blocks * volume(launch->blockSize) < LEAST_THREADS_FOR_TEAM ? 1 : least(blocks, team.size);
  for (; team.started < wanted; team.started++) {
    Member* member = &team.members[team.started];
    member->worker = &member->own;
    if (!startWorkerThread(member->worker, serveTrials, member)) break;
  }
  return least(wanted, team.started);
}

static void openTrial(Worker* worker, const Packet* packet, bool usesVectors) {
  const int called = membersFor(&packet->launch);
  team.members[0].worker = worker;
  pthread_mutex_lock(&team.lock);
  team.trial += team.trial == UINT32_MAX ? 2 : 1;
  for (Member* member = team.members; member < team.members + called; member++) {
    memcpy(&member->packet, packet, sizeof(Packet));
    member->packet.kernel = &member->run.kernel;
    member->run = *(const Run*)packet->kernel;
    if (usesVectors) {
      member->run.kernel = *member->run.vectorKernel;
      member->run.kernel.runBlock = runVectorBlock;
    }
    member->run.trial = team.trial;
    member->run.firstBlock = team.members[0].run.firstBlock;
    startRun(&member->run, member->worker, &member->packet, &member->cache);
  }
  team.called = called;
  team.nextBlock = 0;
  team.tried = packet;
  team.isOpen = true;
  pthread_mutex_unlock(&team.lock);
  if (packet->failure) failTrial();
  if (called > 1) pthread_cond_broadcast(&team.opened);
}

// Returns whether the trial has succeeded.
static bool closeTrial(Run* run) {
  // The others are at their last blocks, which mostly end sooner than this thread could sleep and wake.
  for (const uint64_t end = nanoseconds() + 100 * MICROSECOND; team.working && nanoseconds() < end;) relax();
  pthread_mutex_lock(&team.lock);
  team.isOpen = false;
  while (team.working) pthread_cond_wait(&team.emptied, &team.lock);
  pthread_mutex_unlock(&team.lock);
  team.tried = NULL;

  Member* const end = team.members + team.called;
  bool hasFailed = false;
  for (Member* member = team.members; member < end; member++) hasFailed |= member->packet.failure != NO_FAILURE;
  for (Member* member = team.members; member < end; member++) {
    if (hasFailed)
      restoreSavedLines(&member->cache);
    else
      mergeUses(run, &member->run);
    dropSavedLines(&member->cache);
    clearRun(&member->run);
  }
  return !hasFailed;
}

// The trial runs before anything else of the launch, and nothing else runs beside it.
static bool passesTrial(Worker* worker, Packet* packet, bool usesVectors) {
  Run* run = (Run*)packet->kernel;
  const uintptr_t scalarCode = (uintptr_t)(run->kernel.runThread ? run->kernel.runThread : run->kernel.runFibre);
  const uintptr_t code = usesVectors ? (uintptr_t)run->vectorKernel : scalarCode;
  struct Doubt* doubt = &doubts[code % DOUBTED_KERNELS];
  // What a failed trial has counted for coverage could not be undone, and the team has no counters of its own.
  if (packet->isCooperative || packet->failure || run->kernel.isCounted) return false;
  if (doubt->code != code) *doubt = (struct Doubt){.code = code};
  if (doubt->launchesLeft > 0) {
    doubt->launchesLeft--;
    return false;
  }
  const uint64_t start = nanoseconds();
  openTrial(worker, packet, usesVectors);
  takePart(&team.members[0]);
  run->worker = worker;
  run->packet = packet;
  const bool hasPassed = closeTrial(run);
  doubt->failures = hasPassed ? 0 : least(doubt->failures + 1, MOST_FAILURES);
  doubt->launchesLeft = (1 << doubt->failures) / 4;
  if (hasPassed) notePassedTrial(run, nanoseconds() - start, usesVectors);
  return hasPassed;
}

void onShareStart(Worker* worker, Share* share) {
  holdObjects();
  Packet* packet = share->packet;
  if (packet->kind == MARKER || packet->kind == WAIT) return;
  liftGuards();
  Run* run = packet->kind == LAUNCH ? (Run*)packet->kernel : packet->run;
  if (!run->worker) {
    run->isDone = packet->kind == LAUNCH &&
                  ((run->vectorKernel && passesTrial(worker, packet, true)) || passesTrial(worker, packet, false));
    startRun(run, worker, packet, &team.members[0].cache);
  }
  if (run->isDone) share->nextUnit = share->endUnit;
}

void onShareEnd(void) {
  abandonLines(&team.members[0].cache);
  letObjectsGo();
}
