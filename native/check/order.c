// What orders one thread's accesses before another's: barriers, `__syncwarp`, and fences with atomics.
//
// A fence followed by an atomic or volatile write releases what the thread knows to whoever then reads that address in
// the same way. The reader needs no fence of its own, as NVIDIA's own examples have none.
#include <search.h>

#include "check.h"

// What has been released through an address, to one block or with `block` 0 to all.
typedef struct Signal {
  uintptr_t address;
  uint32_t block;
  Facts* facts;
} Signal;

static int compareSignals(const void* first, const void* second) {
  const Signal *a = first, *b = second;
  if (a->address != b->address) return a->address < b->address ? -1 : 1;
  return (a->block > b->block) - (a->block < b->block);
}

static Signal* findSignal(Run* run, Signal key) {
  Signal** found = tfind(&key, &run->signals, compareSignals);
  return found ? *found : NULL;
}

static Signal* addSignal(Run* run, Signal key) {
  Signal* signal = reserveFor(run, sizeof(Signal));
  *signal = key;
  Packet* packet = forbidEscape(run->worker);
  if (!tsearch(signal, &run->signals, compareSignals)) escape(run->worker, NO_MEMORY);
  allowEscape(run->worker, packet);
  return signal;
}

// A synchronisation point of a whole warp makes no fact until it has to be passed on to other warps.
static void learnWarpTime(const BlockCheck* block, Facts** facts, uint32_t warp) {
  if (block->warpTimes[warp]) learnFact(block->run, facts, warpKey(block->index, warp), block->warpTimes[warp]);
}

void noteFence(HiptsThread* thread, Scope scope) {
  BlockCheck* block = blockOf(thread);
  if (block->isTrial && scope == TO_DEVICE) giveUpTrial(block->run);
  Knowledge* own = &checkOf(thread)->knowledge;
  block->threadsKnowMore = true;
  Facts** released = &own->released[scope];
  learn(block->run, released, own->known);
  learn(block->run, released, block->knowledge.known);
  learnFact(block->run, released, blockKey(block->index), block->barrierTime);
  learnWarpTime(block, released, thread->rank >> block->warpShift);
  learnFact(block->run, released, threadKey(block->index, thread->rank), ++block->time);
  checkOf(thread)->fenceTime = block->time;
}

void noteSignal(HiptsThread* thread, const Object* object, uintptr_t address, Tag tag) {
  BlockCheck* block = blockOf(thread);
  Run* run = block->run;
  Knowledge* own = &checkOf(thread)->knowledge;
  if (!run->signals && !knowsAnything(own) && !knowsAnything(&block->knowledge)) return;
  block->threadsKnowMore = true;
  const bool reads = !(tag & WRITES) || !(tag & BLIND);
  for (Scope scope = 0; scope < SCOPES; scope++) {
    const Signal key = {address, scope == TO_BLOCK || object->kind == SHARED ? block->index + 1 : 0, NULL};
    Signal* signal = findSignal(run, key);
    if (signal && reads) learn(run, &own->known, signal->facts);
    if (!(tag & WRITES) || (!own->released[scope] && !block->knowledge.released[scope])) continue;
    if (!signal) signal = addSignal(run, key);
    learn(run, &signal->facts, own->released[scope]);
    learn(run, &signal->facts, block->knowledge.released[scope]);
  }
}

// A fence on one side of a barrier serves another thread's atomic write on the other.
static void share(Run* run, Knowledge* to, const Knowledge* from) {
  learn(run, &to->known, from->known);
  for (Scope scope = 0; scope < SCOPES; scope++) learn(run, &to->released[scope], from->released[scope]);
}

void forgetAll(Run* run, Knowledge* knowledge) {
  forget(run, &knowledge->known);
  for (Scope scope = 0; scope < SCOPES; scope++) forget(run, &knowledge->released[scope]);
}

void orderBlock(BlockCheck* block, uint32_t threads) {
  endInterval(block);
  block->barrierTime = ++block->time;
  if (!block->threadsKnowMore) return;
  block->threadsKnowMore = false;
  for (ThreadCheck* each = block->threads; each < block->threads + threads; each++) {
    if (!knowsAnything(&each->knowledge)) continue;
    share(block->run, &block->knowledge, &each->knowledge);
    forgetAll(block->run, &each->knowledge);
  }
}

void orderLanes(BlockCheck* block, uint32_t firstRank, uint64_t lanes, bool isWholeWarp) {
  Run* run = block->run;
  Knowledge common = {0};
  block->time++;
  if (isWholeWarp) block->warpTimes[firstRank >> block->warpShift] = block->time;
  if (isWholeWarp && !block->threadsKnowMore) return;
  block->threadsKnowMore = true;
  FOR_EACH_BIT(lane, lanes) share(run, &common, &block->threads[firstRank + lane].knowledge);
  if (!isWholeWarp) {
    FOR_EACH_BIT(lane, lanes) learnFact(run, &common.known, threadKey(block->index, firstRank + lane), block->time);
  }
  FOR_EACH_BIT(lane, lanes) {
    forgetAll(run, &block->threads[firstRank + lane].knowledge);
    share(run, &block->threads[firstRank + lane].knowledge, &common);
  }
  forgetAll(run, &common);
}

// The warp's lanes have just met, so any one of them knows what all do.
void onBarrierArrival(const Resident* resident, uint32_t number, uint32_t warp) {
  BlockCheck* block = resident->check;
  share(block->run, &block->atBarriers[number], &block->threads[warp * resident->kernel->warpSize].knowledge);
  learnWarpTime(block, &block->atBarriers[number].known, warp);
}

// A warp that only arrived learns nothing.
void onBarrierOpen(const Resident* resident, uint32_t number, uint32_t warps) {
  BlockCheck* block = resident->check;
  block->threadsKnowMore = true;
  for (uint32_t rank = 0; rank < resident->lanes->count; rank++) {
    if (warps >> rank / resident->kernel->warpSize & 1)
      share(block->run, &block->threads[rank].knowledge, &block->atBarriers[number]);
  }
  forgetAll(block->run, &block->atBarriers[number]);
}
