// Kernels written straight against the workers' ABI.
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "kernel_abi.h"

typedef struct Arguments {
  _Atomic uint32_t* words;
  uint64_t value;
} Arguments;

#define WORDS(block) (((const Arguments*)(block)->launch->arguments)->words)
#define VALUE(block) (((const Arguments*)(block)->launch->arguments)->value)
#define BLOCK_KERNEL(name)                                   \
  static HiptsStatus name##Block(HiptsBlock* block);         \
  const HiptsKernel name = {name##Block, 0, 0, 256, 64, 32}; \
  static HiptsStatus name##Block(HiptsBlock* block)
#define FIBRE_KERNEL(name)                                 \
  static void name##Thread(HiptsThread* thread);           \
  static HiptsStop name##Fibre(HiptsThread* thread) {      \
    name##Thread(thread);                                  \
    return HIPTS_ENDED;                                    \
  }                                                        \
  const HiptsKernel name = {0, 0, name##Fibre, 0, 64, 32}; \
  static void name##Thread(HiptsThread* thread)

static uint64_t meet(HiptsThread* thread, HiptsStop stop, uint64_t mask, uint32_t value) {
  thread->mask = mask;
  thread->value = value;
  thread->services->stop(thread, stop);
  return thread->result;
}

static uint32_t rankOf(const HiptsBlock* block) {
  const uint32_t* size = block->launch->gridSize;
  return block->index[0] + size[0] * (block->index[1] + size[1] * block->index[2]);
}

BLOCK_KERNEL(add) {
  WORDS(block)[rankOf(block)] += VALUE(block);
  return HIPTS_BLOCK_DONE;
}

BLOCK_KERNEL(fold) {
  WORDS(block)[0] = WORDS(block)[0] * 31 + VALUE(block);
  return HIPTS_BLOCK_DONE;
}

// Counts itself in words[1], waits for words[0], and counts itself in words[2] if its memory is as it left it.
BLOCK_KERNEL(awaitFlag) {
  uint32_t *shared = (uint32_t*)block->shared, *frame = (uint32_t*)block->frame;
  if (!block->resumed) {
    *shared = *frame = rankOf(block);
    WORDS(block)[1]++;
  }
  if (!WORDS(block)[0]) return HIPTS_BLOCK_POLLING;
  WORDS(block)[2] += *shared == rankOf(block) && *frame == rankOf(block);
  return HIPTS_BLOCK_DONE;
}

// Passes `value` grid barriers.
BLOCK_KERNEL(gridBarriers) {
  uint32_t* passed = (uint32_t*)block->frame;
  _Atomic uint32_t* arrivals = (_Atomic uint32_t*)block->launch->gridScratch;
  if (!block->resumed) *passed = 0, ++*arrivals;
  while (*arrivals >= (*passed + 1) * block->launch->gridSize[0]) {
    WORDS(block)[0]++;
    if (++*passed == VALUE(block)) return HIPTS_BLOCK_DONE;
    ++*arrivals;
  }
  return HIPTS_BLOCK_POLLING;
}

// Each block waits for the one before it.
BLOCK_KERNEL(chain) {
  if (WORDS(block)[0] != rankOf(block)) return HIPTS_BLOCK_POLLING;
  WORDS(block)[0]++;
  return HIPTS_BLOCK_DONE;
}

static _Atomic uint32_t turns;
__attribute__((destructor)) static void onUnload(void) {
  const uint32_t before = turns;
  if (before && usleep(20000) == 0 && turns != before) abort();
}

// Counts itself in words[1], and keeps its worker until words[0] is set. With a `value`, it ends the process if it is
// still running when its library is unloaded.
BLOCK_KERNEL(hog) {
  WORDS(block)[1]++;
  while (!WORDS(block)[0]) turns += VALUE(block);
  return HIPTS_BLOCK_DONE;
}

static uint32_t descend(volatile uint32_t* depth) {
  volatile uint32_t next = *depth + 1;
  return next == 0 ? 0 : descend(&next) + next;
}

static void crash(HiptsBlock* block) {
  volatile uint32_t zero = 0;
  if (VALUE(block) == 0) WORDS(block)[0] = 1;
  if (VALUE(block) == 1) descend(&zero);
  if (VALUE(block) == 2) __builtin_trap();
}

// Block (2, 1, 0) crashes in the way that `value` chooses, and the others wait for ever.
BLOCK_KERNEL(crashing) {
  if (block->index[0] != 2 || block->index[1] != 1) return HIPTS_BLOCK_POLLING;
  crash(block);
  return HIPTS_BLOCK_TRAPPED;
}

FIBRE_KERNEL(crashingThread) {
  meet(thread, HIPTS_AT_BARRIER, 0, 0);
  if (thread->rank != 5) return;
  crash(thread->block);
  thread->services->trap(thread);
}

static uint32_t sumAcrossBarriers(HiptsThread* thread, uint32_t depth) {
  volatile uint32_t local = thread->rank + depth;
  const uint32_t odd = meet(thread, HIPTS_AT_COUNT, 0, thread->rank & 1);
  return depth == 0 ? odd : sumAcrossBarriers(thread, depth - 1) + local;
}

// Writes six words for each thread. Every seventh thread ends at once.
FIBRE_KERNEL(exchange) {
  const uint32_t lane = thread->rank % 32;
  const uint64_t half = lane < 16 ? 0xffff : 0xffff0000;
  _Atomic uint32_t* out = WORDS(thread->block) + 6 * thread->rank;
  if (thread->rank % 7 == 6) return;
  out[0] = sumAcrossBarriers(thread, 3);
  thread->source = (lane + 1) % 32;
  out[1] = meet(thread, HIPTS_AT_SHUFFLE, half, thread->rank);
  out[2] = meet(thread, HIPTS_AT_BALLOT, half, lane % 3 == 0);
  if (lane & 1) out[3] = meet(thread, HIPTS_AT_SITE, 0, 1);
  out[4] = meet(thread, HIPTS_AT_SITE, 0, 2);
  out[5] = thread->index[0] + 100 * thread->index[1] + 10000 * thread->index[2];
}

FIBRE_KERNEL(mismatched) {
  if (thread->rank == 0) meet(thread, HIPTS_AT_BALLOT, 3, 0);
  meet(thread, HIPTS_AT_BARRIER, 0, 0);
}

static HiptsStop awaitFlagThread(HiptsThread* thread) {
  if (thread->point == 0) WORDS(thread->block)[1]++;
  thread->point = 1;
  if (!WORDS(thread->block)[0]) return HIPTS_YIELDED;
  WORDS(thread->block)[2]++;
  return HIPTS_ENDED;
}
const HiptsKernel threadsAwaitFlag = {0, awaitFlagThread, 0, 0, 64, 32};

FIBRE_KERNEL(fibresAwaitFlag) {
  WORDS(thread->block)[1]++;
  while (!WORDS(thread->block)[0]) meet(thread, HIPTS_YIELDED, 0, 0);
  WORDS(thread->block)[2]++;
}
