// The lane-by-lane path: each thread of a block is a fibre.
//
// All fibres run on the worker's own stack, above its guard, and one that stops has the part that it uses copied out.
// A mapped stack for each would not do: 64 blocks of 1,024 threads need twice the mappings that Linux allows.
#include "lanes.h"

#include <alloca.h>
#include <stdlib.h>
#include <string.h>

// As much local memory as a thread can have on a GPU.
enum { MOST_SAVED_BYTES = 512 << 10 };

static void reserveSaved(Lane* lane, size_t bytes) {
  Worker* worker = lane->block->worker;
  if (bytes > MOST_SAVED_BYTES) escape(worker, STACK_OVERFLOW);
  Packet* packet = forbidEscape(worker);
  char* saved = realloc(lane->saved, bytes + bytes / 4);
  if (!saved) escape(worker, NO_MEMORY);
  lane->saved = saved;
  lane->savedCapacity = bytes + bytes / 4;
  allowEscape(worker, packet);
}

__attribute__((noinline)) static void saveStack(Lane* lane) {
  const char* bottom = __builtin_frame_address(0);
  const size_t bytes = lane->block->worker->laneStackTop - bottom;
  if (bytes > lane->savedCapacity) reserveSaved(lane, bytes);
  memcpy(lane->saved, bottom, lane->savedBytes = bytes);
}

static uint64_t stop(HiptsThread* thread, State state, uint64_t mask, uint32_t value) {
  Lane* lane = (Lane*)thread;
  Context context;
  lane->state = state;
  lane->mask = mask;
  lane->value = value;
  lane->context = &context;
  if (SAVE_CONTEXT(context)) return lane->result;
  // Leaving from here, the processor expects the next return to be from here too, as the next lane's is.
  saveStack(lane);
  RESUME(lane->block->scheduler);
}

static uint32_t barrier(HiptsThread* thread, uint32_t predicate) { return stop(thread, AT_BARRIER, 0, predicate); }
static uint64_t activeMask(HiptsThread* thread, uint32_t site) { return stop(thread, AT_SITE, 0, site); }
static void trap(HiptsThread* thread) { escape(((Lane*)thread)->block->worker, TRAP); }

static uint32_t shuffle(HiptsThread* thread, uint64_t mask, uint32_t value, uint32_t source) {
  ((Lane*)thread)->source = source;
  return stop(thread, AT_SHUFFLE, mask, value);
}

static uint64_t ballot(HiptsThread* thread, uint64_t mask, uint32_t predicate) {
  return stop(thread, AT_BALLOT, mask, predicate);
}

static void yield(HiptsThread* thread, uint32_t busy) {
  ((Lane*)thread)->block->busy |= busy != 0;
  stop(thread, YIELDED, 0, 0);
}

static _Noreturn void end(HiptsThread* thread) {
  Lane* lane = (Lane*)thread;
  lane->state = ENDED;
  lane->savedBytes = 0;
  RESUME(lane->block->scheduler);
}

static const HiptsLaneServices services = {.barrier = barrier,
                                           .shuffle = shuffle,
                                           .ballot = ballot,
                                           .activeMask = activeMask,
                                           .yield = yield,
                                           .exit = end,
                                           .trap = trap};

__attribute__((noinline)) static _Noreturn void enter(Lane* lane) {
  lane->block->kernel->runThread(&lane->thread);
  end(&lane->thread);
}

// Every fibre starts at the same address, well below the scheduler's frames.
__attribute__((noinline)) static _Noreturn void start(Lane* lane) {
  char* gap = alloca((char*)__builtin_frame_address(0) - lane->block->worker->laneStackTop);
  __asm__ volatile("" : : "r"(gap) : "memory");
  enter(lane);
}

static void runUntilStopped(Lane* lane) {
  if (SAVE_CONTEXT(lane->block->scheduler)) return;
  if (lane->state == NEW) start(lane);
  memcpy(lane->block->worker->laneStackTop - lane->savedBytes, lane->saved, lane->savedBytes);
  RESUME(*lane->context);
}

static void completeExchange(Lane* warp, uint64_t group) {
  uint64_t votes = 0;
  FOR_EACH_BIT(i, group) votes |= (uint64_t)(warp[i].value != 0) << i;
  FOR_EACH_BIT(i, group) {
    Lane* lane = &warp[i];
    const bool sourceTookPart = lane->source < 64 && group >> lane->source & 1;
    lane->result = lane->state == AT_BALLOT ? votes : warp[sourceTookPart ? lane->source : i].value;
    lane->state = READY;
  }
}

// An exchange is complete when every living lane in its mask has arrived with the same mask.
static bool releaseExchanges(Lane* warp, uint64_t waiting, uint64_t living) {
  bool released = false;
  while (waiting) {
    const uint64_t needed = warp[__builtin_ctzll(waiting)].mask & living;
    uint64_t group = 0;
    FOR_EACH_BIT(i, waiting) group |= (uint64_t)((warp[i].mask & living) == needed) << i;
    waiting &= ~group;
    if (needed & ~group) continue;
    CHECKED(onExchange(warp, group));
    completeExchange(warp, group);
    released = true;
  }
  return released;
}

// Only the earliest site goes on, so that lanes which fell behind catch up with the others.
static bool releaseSite(Lane* warp, uint64_t waiting) {
  uint64_t site = UINT64_MAX, group = 0;
  FOR_EACH_BIT(i, waiting) site = least(site, warp[i].value);
  FOR_EACH_BIT(i, waiting) group |= (uint64_t)(warp[i].value == site) << i;
  FOR_EACH_BIT(i, group) {
    warp[i].result = group;
    warp[i].state = READY;
  }
  return group != 0;
}

static void runWarp(Lane* warp, uint32_t width) {
  uint64_t living, exchanging, atSite;
  do {
    living = exchanging = atSite = 0;
    for (uint32_t i = 0; i < width; i++) {
      if (warp[i].state <= READY) runUntilStopped(&warp[i]);
      const State state = warp[i].state;
      living |= (uint64_t)(state != ENDED) << i;
      exchanging |= (uint64_t)(state == AT_SHUFFLE || state == AT_BALLOT) << i;
      atSite |= (uint64_t)(state == AT_SITE) << i;
    }
  } while (releaseExchanges(warp, exchanging, living) || releaseSite(warp, atSite));
}

static void prepareLanes(Worker* worker, Resident* resident, const HiptsKernel* kernel) {
  const uint32_t* size = resident->block.launch->blockSize;
  const uint32_t count = volume(size);
  if (!resident->lanes || resident->lanes->capacity < count) {
    Packet* packet = forbidEscape(worker);
    freeLanes(resident->lanes);
    if (!(resident->lanes = calloc(1, sizeof(Lanes) + count * sizeof(Lane)))) escape(worker, NO_MEMORY);
    resident->lanes->capacity = count;
    allowEscape(worker, packet);
  }
  Lanes* block = resident->lanes;
  block->worker = worker;
  block->kernel = kernel;
  block->count = count;
  uint32_t index[3] = {0};
  for (uint32_t rank = 0; rank < count; rank++) {
    Lane* lane = &block->lanes[rank];
    lane->thread = (HiptsThread){&resident->block, &services, {index[0], index[1], index[2]}, rank};
    lane->block = block;
    lane->state = NEW;
    for (int axis = 0; axis < 3 && ++index[axis] == size[axis]; axis++) index[axis] = 0;
  }
  CHECKED(onBlockStart(resident));
}

static void releaseAll(Lanes* block, State state, uint64_t result) {
  for (Lane* lane = block->lanes; lane < block->lanes + block->count; lane++) {
    if (lane->state != state) continue;
    lane->state = READY;
    lane->result = result;
  }
}

HiptsStatus runLanes(Worker* worker, Resident* resident, const HiptsKernel* kernel) {
  if (!resident->block.resumed) prepareLanes(worker, resident, kernel);
  Lanes* block = resident->lanes;
  block->busy = false;
  for (;;) {
    for (uint32_t turn = 0; turn * kernel->warpSize < block->count; turn++) {
      uint32_t warp = turn;
      CHECKED(onWarpTurn(resident, &warp));
      const uint32_t first = warp * kernel->warpSize;
      runWarp(block->lanes + first, least(kernel->warpSize, block->count - first));
    }
    uint32_t inState[ENDED + 1] = {0}, votes = 0;
    for (const Lane* lane = block->lanes; lane < block->lanes + block->count; lane++) {
      inState[lane->state]++;
      votes += lane->state == AT_BARRIER && lane->value;
    }
    if (inState[ENDED] == block->count) {
      CHECKED(onBlockEnd(resident));
      return HIPTS_BLOCK_DONE;
    }
    if (inState[YIELDED]) {
      releaseAll(block, YIELDED, 0);
      return block->busy ? HIPTS_BLOCK_BUSY : HIPTS_BLOCK_POLLING;
    }
    if (inState[AT_BARRIER] + inState[ENDED] < block->count) {
      CHECKED(onDeadlock(block));
      escape(worker, DEADLOCK);
    }
    CHECKED(onBarrier(block));
    releaseAll(block, AT_BARRIER, votes);
  }
}

uint64_t digestLanes(const Lanes* block) {
  uint64_t digest = 0;
  for (const Lane* lane = block->lanes; lane < block->lanes + block->count; lane++) {
    digest = 31 * digest + digestBytes(lane->saved, lane->savedBytes);
  }
  return digest;
}

void freeLanes(Lanes* block) {
  for (uint32_t i = 0; block && i < block->capacity; i++) free(block->lanes[i].saved);
  free(block);
}
