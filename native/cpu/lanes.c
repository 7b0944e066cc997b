// The lane-by-lane path: runs each thread of a block until it stops, and lets those that have met go on.
#include "lanes.h"

#include <stdlib.h>

void trapThread(HiptsThread* thread) { escape(((Lane*)thread)->block->worker, TRAP); }

#ifndef HIPTS_CHECK
const HiptsLaneServices* const laneServices = &(const HiptsLaneServices){stopFibre, trapThread};
#endif

static void release(Warp* warp, HiptsStop stop, uint64_t lanes) {
  warp->ready |= warp->stopped[stop] & lanes;
  warp->stopped[stop] &= ~lanes;
}

static void completeExchange(Lane* lanes, uint64_t group) {
  uint64_t votes = 0;
  FOR_EACH_BIT(i, group) votes |= (uint64_t)(lanes[i].thread.value != 0) << i;
  FOR_EACH_BIT(i, group) {
    HiptsThread* thread = &lanes[i].thread;
    const bool sourceTookPart = thread->source < 64 && group >> thread->source & 1;
    thread->result = lanes[i].stop == HIPTS_AT_BALLOT ? votes : lanes[sourceTookPart ? thread->source : i].thread.value;
  }
}

// An exchange is complete when every living lane in its mask has arrived with the same mask.
static bool releaseExchanges(Warp* warp, Lane* lanes) {
  const uint64_t living = lanesOfWarp(lanes) & ~warp->stopped[HIPTS_ENDED];
  for (uint64_t waiting = warp->stopped[HIPTS_AT_SHUFFLE] | warp->stopped[HIPTS_AT_BALLOT]; waiting;) {
    const uint64_t needed = lanes[__builtin_ctzll(waiting)].thread.mask & living;
    uint64_t group = 0;
    FOR_EACH_BIT(i, waiting) group |= (uint64_t)((lanes[i].thread.mask & living) == needed) << i;
    waiting &= ~group;
    if (needed & ~group) continue;
    CHECKED(onExchange(lanes, group));
    completeExchange(lanes, group);
    release(warp, HIPTS_AT_SHUFFLE, group);
    release(warp, HIPTS_AT_BALLOT, group);
  }
  return warp->ready;
}

// Only the earliest site goes on, so that lanes which fell behind catch up with the others.
static bool releaseSite(Warp* warp, Lane* lanes) {
  uint64_t site = UINT64_MAX, group = 0;
  FOR_EACH_BIT(i, warp->stopped[HIPTS_AT_SITE]) site = least(site, lanes[i].thread.value);
  FOR_EACH_BIT(i, warp->stopped[HIPTS_AT_SITE]) group |= (uint64_t)(lanes[i].thread.value == site) << i;
  FOR_EACH_BIT(i, group) lanes[i].thread.result = group;
  release(warp, HIPTS_AT_SITE, group);
  return warp->ready;
}

static void runWarp(Lanes* block, uint32_t index) {
  Warp* warp = &block->warps[index];
  Lane* lanes = &block->lanes[index * block->kernel->warpSize];
  typeof(runFibre)* run = block->kernel->runThread ? block->kernel->runThread : runFibre;
  do {
    FOR_EACH_BIT(i, warp->ready) warp->stopped[lanes[i].stop = run(&lanes[i].thread)] |= UINT64_C(1) << i;
    warp->ready = 0;
  } while (releaseExchanges(warp, lanes) || releaseSite(warp, lanes));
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
  block->warpCount = divideUp(count, kernel->warpSize);
  const uint64_t frameBytes = kernel->frameBytesPerWarp / kernel->warpSize;
  for (uint32_t z = 0, rank = 0; z < size[2]; z++) {
    for (uint32_t y = 0; y < size[1]; y++) {
      for (uint32_t x = 0; x < size[0]; x++, rank++) {
        block->lanes[rank].thread = (HiptsThread){
            &resident->block, laneServices, {x, y, z}, rank, .frame = resident->block.frame + rank * frameBytes};
        block->lanes[rank].block = block;
      }
    }
  }
  for (uint32_t i = 0; i < block->warpCount; i++) {
    block->warps[i] = (Warp){.ready = lanesOfWarp(&block->lanes[i * kernel->warpSize])};
  }
  CHECKED(onBlockStart(resident));
}

static void releaseAll(Lanes* block, HiptsStop stop) {
  for (uint32_t i = 0; i < block->warpCount; i++) release(&block->warps[i], stop, UINT64_MAX);
}

static void countVotes(Lanes* block) {
  Lane* end = block->lanes + block->count;
  uint32_t votes = 0;
  for (Lane* lane = block->lanes; lane < end; lane++) votes += lane->stop == HIPTS_AT_COUNT && lane->thread.value;
  for (Lane* lane = block->lanes; lane < end; lane++) lane->thread.result = votes;
}

HiptsStatus runLanes(Worker* worker, Resident* resident, const HiptsKernel* kernel) {
  if (!resident->block.resumed) prepareLanes(worker, resident, kernel);
  Lanes* block = resident->lanes;
  for (;;) {
    uint64_t any[HIPTS_STOPS] = {0};
    for (uint32_t turn = 0; turn < block->warpCount; turn++) {
      uint32_t warp = turn;
      CHECKED(onWarpTurn(resident, &warp));
      runWarp(block, warp);
      for (HiptsStop stop = 0; stop < HIPTS_STOPS; stop++) any[stop] |= block->warps[warp].stopped[stop];
    }
    if (any[HIPTS_YIELDED] || any[HIPTS_YIELDED_BUSY]) {
      releaseAll(block, HIPTS_YIELDED);
      releaseAll(block, HIPTS_YIELDED_BUSY);
      return any[HIPTS_YIELDED_BUSY] ? HIPTS_BLOCK_BUSY : HIPTS_BLOCK_POLLING;
    }
    if (any[HIPTS_AT_SHUFFLE] || any[HIPTS_AT_BALLOT]) {
      CHECKED(onDeadlock(block));
      escape(worker, DEADLOCK);
    }
    if (!any[HIPTS_AT_BARRIER] && !any[HIPTS_AT_COUNT]) {
      CHECKED(onBlockEnd(resident));
      return HIPTS_BLOCK_DONE;
    }
    CHECKED(onBarrier(block, any[HIPTS_ENDED]));
    if (any[HIPTS_AT_COUNT]) countVotes(block);
    releaseAll(block, HIPTS_AT_BARRIER);
    releaseAll(block, HIPTS_AT_COUNT);
  }
}

// The frames are digested with the block's memory.
uint64_t digestLanes(const Lanes* block) {
  uint64_t digest = 0;
  for (const Lane* lane = block->lanes; lane < block->lanes + block->count; lane++) {
    digest =
        31 * digest + lane->thread.point + (block->kernel->runFibre ? digestBytes(lane->saved, lane->savedBytes) : 0);
  }
  return digest;
}

void freeLanes(Lanes* block) {
  for (uint32_t i = 0; block && i < block->capacity; i++) free(block->lanes[i].saved);
  free(block);
}
