// The threads of a block on the lane-by-lane path, and the points at which the checker follows them.
#pragma once

#include "pool.h"

// The C library's jumps save more than a fibre needs, and look for clean-up handlers on the way.
#if defined(__x86_64__)
typedef void* Context[5];
#define SAVE_CONTEXT(context) __builtin_setjmp(context)
#define RESUME(context) __builtin_longjmp(context, 1)
#else
typedef jmp_buf Context;
#define SAVE_CONTEXT(context) _setjmp(context)
#define RESUME(context) _longjmp(context, 1)
#endif

typedef struct Lane {
  HiptsThread thread;
  HiptsStop stop;  // The last. Every lane of a warp has stopped before any is looked at.
#ifdef HIPTS_CHECK
  uint32_t lastSite;  // Of its last access.
  struct BlockCheck* check;
  uint64_t syncPoint;  // The barrier or warp operation that it last came to.
#endif
  Lanes* block;
  // Of a fibre that has stopped.
  Context* context;  // In the saved stack.
  char* stackTop;
  char* saved;
  uint32_t savedBytes, savedCapacity;
} Lane;

// Each lane is in one of these sets.
typedef struct Warp {
  uint64_t ready, stopped[HIPTS_STOPS];
  bool isApart;  // Some lanes have gone on from a site while others were waiting in a loop.
} Warp;

struct Lanes {
  Worker* worker;
  const HiptsKernel* kernel;
  Context scheduler;
  uint32_t count, capacity, warpCount;
  Warp warps[32];
  Lane lanes[];
};

// Given a warp's first lane.
static inline uint64_t lanesOfWarp(const Lane* warp) {
  return UINT64_MAX >> (64 - least(warp->block->kernel->warpSize, warp->block->count - warp->thread.rank));
}

// lanes.c. The checker has services of its own, which begin with these.
extern const HiptsLaneServices* const laneServices;
void trapThread(HiptsThread* thread);

// fibres.c
HiptsStop runFibre(HiptsThread* thread);
void stopFibre(HiptsThread* thread, HiptsStop stop);

#define FOR_EACH_BIT(bit, mask) \
  for (uint64_t rest = (mask), bit; rest && (bit = __builtin_ctzll(rest), 1); rest &= rest - 1)

// native/check
void onBlockStart(Resident* resident);
void onBlockPause(Resident* resident);
void onBlockEnd(Resident* resident);
// Called before the threads that have met go on, or when they never will.
void onExchange(const Lane* warp, uint64_t group);
void onBarrier(const Lanes* block, bool anyHasEnded);
void onDeadlock(const Lanes* block);
// For named barriers. `warps` has a bit for each warp that was waiting.
void onBarrierArrival(const Resident* resident, uint32_t number, uint32_t warp);
void onBarrierOpen(const Resident* resident, uint32_t number, uint32_t warps);
// May change `*warp` to another that has not yet had its turn in this round.
void onWarpTurn(const Resident* resident, uint32_t* warp);
