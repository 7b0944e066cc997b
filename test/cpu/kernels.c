// Kernels written straight against the workers' ABI.
#include <stdatomic.h>

#include "kernel_abi.h"

typedef struct Arguments {
  _Atomic uint32_t* words;
  uint64_t value;
} Arguments;

#define WORDS(block) (((const Arguments*)(block)->launch->arguments)->words)
#define VALUE(block) (((const Arguments*)(block)->launch->arguments)->value)
#define BLOCK_KERNEL(name)                                \
  static HiptsStatus name##Block(HiptsBlock* block);      \
  const HiptsKernel name = {name##Block, 0, 256, 64, 32}; \
  static HiptsStatus name##Block(HiptsBlock* block)
#define THREAD_KERNEL(name)                              \
  static void name##Thread(HiptsThread* thread);         \
  const HiptsKernel name = {0, name##Thread, 0, 64, 32}; \
  static void name##Thread(HiptsThread* thread)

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

// Counts itself in words[1], and keeps its worker until words[0] is set.
BLOCK_KERNEL(hog) {
  WORDS(block)[1]++;
  while (!WORDS(block)[0]) continue;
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

THREAD_KERNEL(crashingThread) {
  thread->services->barrier(thread, 0);
  if (thread->rank != 5) return;
  crash(thread->block);
  thread->services->trap(thread);
}

static uint32_t sumAcrossBarriers(HiptsThread* thread, uint32_t depth) {
  volatile uint32_t local = thread->rank + depth;
  const uint32_t odd = thread->services->barrier(thread, thread->rank & 1);
  return depth == 0 ? odd : sumAcrossBarriers(thread, depth - 1) + local;
}

// Writes six words for each thread. Every seventh thread ends at once.
THREAD_KERNEL(exchange) {
  const HiptsLaneServices* services = thread->services;
  const uint32_t lane = thread->rank % 32;
  const uint64_t half = lane < 16 ? 0xffff : 0xffff0000;
  _Atomic uint32_t* out = WORDS(thread->block) + 6 * thread->rank;
  if (thread->rank % 7 == 6) services->exit(thread);
  out[0] = sumAcrossBarriers(thread, 3);
  out[1] = services->shuffle(thread, half, thread->rank, (lane + 1) % 32);
  out[2] = services->ballot(thread, half, lane % 3 == 0);
  if (lane & 1) out[3] = services->activeMask(thread, 1);
  out[4] = services->activeMask(thread, 2);
  out[5] = thread->index[0] + 100 * thread->index[1] + 10000 * thread->index[2];
}

THREAD_KERNEL(mismatched) {
  if (thread->rank == 0) thread->services->ballot(thread, 3, 0);
  thread->services->barrier(thread, 0);
}

THREAD_KERNEL(threadsAwaitFlag) {
  WORDS(thread->block)[1]++;
  while (!WORDS(thread->block)[0]) thread->services->yield(thread, 0);
  WORDS(thread->block)[2]++;
}
