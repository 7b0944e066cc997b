// The sixteen named barriers of a block. Only a kernel that has a barrier for part of its block uses these, and then
// for all of its barriers. As on a GPU they count warps, and only one with no count goes without a warp that has ended.
#include "lanes.h"

static uint32_t warpsOf(const Resident* resident) {
  return divideUp(volume(resident->block.launch->blockSize), resident->kernel->warpSize);
}

static Barriers* barriersOf(Resident* resident) {
  if (!resident->hasBarriers) resident->barriers = (Barriers){.living = UINT32_MAX >> (32 - warpsOf(resident))};
  resident->hasBarriers = true;
  return &resident->barriers;
}

static void openIfFull(Resident* resident, uint32_t number) {
  Barriers* all = &resident->barriers;
  Barrier* barrier = &all->each[number];
  const bool isFull = barrier->threads ? barrier->arrivals * resident->kernel->warpSize >= barrier->threads
                                       : barrier->arrivals && !(all->living & ~barrier->arrived);
  if (!isFull) return;
  CHECKED(onBarrierOpen(resident, number, barrier->waiting));
  FOR_EACH_BIT(warp, barrier->waiting) all->votes[warp] = barrier->votes;
  all->waiting &= ~barrier->waiting;
  *barrier = (Barrier){0};
}

static void checkForDeadlock(const Resident* resident) {
  const Barriers* all = &resident->barriers;
  if (all->waiting && all->waiting == all->living) escape(resident->worker, BARRIER_DEADLOCK);
}

void arriveAtBarrier(HiptsBlock* block, uint32_t warp, uint32_t number, uint32_t threads, uint32_t waits,
                     uint32_t votes) {
  Resident* resident = (Resident*)block;
  Barriers* all = barriersOf(resident);
  Barrier* barrier = &all->each[number %= NAMED_BARRIERS];
  if (threads % 32 != 0 || (barrier->arrivals && barrier->threads != threads)) escape(resident->worker, BARRIER_COUNT);
  CHECKED(onBarrierArrival(resident, number, warp));
  barrier->threads = threads;
  barrier->arrivals++;
  barrier->votes += votes;
  barrier->arrived |= 1u << warp;
  barrier->waiting |= waits << warp;
  all->waiting |= waits << warp;
  openIfFull(resident, number);
  checkForDeadlock(resident);
}

int32_t pollBarrier(HiptsBlock* block, uint32_t warp) {
  const Barriers* all = &((Resident*)block)->barriers;
  return all->waiting >> warp & 1 ? -1 : all->votes[warp];
}

void leaveBarriers(HiptsBlock* block, uint32_t warp, uint32_t lanes) {
  Resident* resident = (Resident*)block;
  Barriers* all = barriersOf(resident);
  const uint32_t warpSize = resident->kernel->warpSize;
  if ((all->ended[warp] += lanes) < least(warpSize, volume(block->launch->blockSize) - warp * warpSize)) return;
  all->living &= ~(1u << warp);
  for (uint32_t number = 0; number < NAMED_BARRIERS; number++) openIfFull(resident, number);
  checkForDeadlock(resident);
}
