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

typedef enum { NEW, READY, YIELDED, AT_BARRIER, AT_SHUFFLE, AT_BALLOT, AT_SITE, ENDED } State;

typedef struct Lane {
  HiptsThread thread;
  Lanes* block;
  State state;
  uint32_t value, source;
  uint64_t mask, result;
  Context* context;  // In the saved stack.
  char* saved;
  uint32_t savedBytes, savedCapacity;
} Lane;

struct Lanes {
  Worker* worker;
  const HiptsKernel* kernel;
  Context scheduler;
  bool busy;
  uint32_t count, capacity;
  Lane lanes[];
};

#define FOR_EACH_BIT(bit, mask) \
  for (uint64_t rest = (mask), bit; rest && (bit = __builtin_ctzll(rest), 1); rest &= rest - 1)

// native/check
void onBlockStart(Resident* resident);
void onBlockEnd(Resident* resident);
// Called before the threads that have met go on, or when they never will.
void onExchange(const Lane* warp, uint64_t group);
void onBarrier(const Lanes* block);
void onDeadlock(const Lanes* block);
// May change `*warp` to another that has not yet had its turn in this round.
void onWarpTurn(const Resident* resident, uint32_t* warp);
