// A checked command and its blocks: their state, and the order that a seed gives them.
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static uint64_t nextBlock = 1;

void* reserveFor(Run* run, size_t bytes) { return memset(takeFrom(&run->arena, bytes, run->worker), 0, bytes); }

// A number below `limit`, by SplitMix64.
static uint32_t draw(uint64_t* state, uint32_t limit) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (bits ^ bits >> 31) % limit;
}

static void shuffleOrder(uint8_t* order, uint32_t count, uint64_t* state) {
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t other = draw(state, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
}

// Blocks change places only with those that can be resident with them, so one that waits for an earlier block still
// ends.
static uint32_t shuffledBlock(Run* run, uint32_t index) {
  const uint32_t residency = least(run->worker->running->residency, MOST_RESIDENTS);
  const uint32_t first = index - index % residency;
  if (!run->blockOrder) run->blockOrder = reserveFor(run, MOST_RESIDENTS);
  if (index == first) {
    uint64_t state = run->seed << 32 | first;
    shuffleOrder(run->blockOrder, least(residency, run->blockCount - first), &state);
  }
  return first + run->blockOrder[index - first];
}

void onWarpTurn(const Resident* resident, uint32_t* warp) {
  BlockCheck* block = resident->check;
  if (!block->run->seed) return;
  if (*warp == 0) shuffleOrder(block->warpOrder, resident->lanes->warpCount, &block->random);
  *warp = block->warpOrder[*warp];
}

// The members of a trial share their blocks' numbers, which the first of them takes.
void startRun(Run* run, Worker* worker, Packet* packet, Cache* cache) {
  const HiptsLaunch* launch = &packet->launch;
  run->worker = worker;
  run->packet = packet;
  run->cache = cache;
  run->blockCount = packet->kind == LAUNCH ? volume(launch->gridSize) : 1;
  if (!run->firstBlock) run->firstBlock = (nextBlock += run->blockCount) - run->blockCount;
  uint32_t* started = &run->owner->timeline->started[run->chain];
  *started = most(*started, run->tick);
  if (packet->kind != LAUNCH) return;
  run->frameBytes = run->kernel.frameBytesPerWarp / run->kernel.warpSize;
  run->variables[run->variableCount - 1].size = launch->dynamicSharedBytes;
  run->gridScratch = (Object){.kind = REGISTERED,
                              .begin = (uintptr_t)launch->gridScratch,
                              .size = launch->gridScratch ? LINE_BYTES : 0,
                              .data = (uint8_t*)launch->gridScratch,
                              .lines = &run->gridScratchLine,
                              .freedAt = UINT64_MAX};
}

static uint64_t sharedBytesOf(const Run* run) {
  uint64_t end = 0;
  for (uint32_t i = 0; i < run->variableCount; i++) end = most(end, run->variables[i].offset + run->variables[i].size);
  return end;
}

static BlockCheck* makeBlock(Run* run, uint32_t threads) {
  BlockCheck* block = reserveFor(run, sizeof(BlockCheck) + threads * sizeof(ThreadCheck));
  block->run = run;
  block->threadCount = threads;
  block->cache = run->cache;
  block->isTrial = run->trial != 0;
  block->warpShift = __builtin_ctz(run->kernel.warpSize);
  block->shared.size = sharedBytesOf(run);
  const uint64_t lineCount = divideUp(block->shared.size, LINE_BYTES);
  block->sharedLines = reserveFor(run, lineCount * sizeof(OpenLine));
  for (uint64_t i = 0; i < lineCount; i++) block->sharedLines[i].cellShift = NO_CELLS;
  Packet* packet = forbidEscape(run->worker);
  block->nextMade = run->made;
  run->made = block;
  if (!divideObject(&block->shared, SHARED, run->variables, run->variableCount, run->module)) {
    escape(run->worker, NO_MEMORY);
  }
  allowEscape(run->worker, packet);
  return block;
}

static void placeShared(BlockCheck* block, uint8_t* memory) {
  for (uint64_t i = 0; i < divideUp(block->shared.size, LINE_BYTES); i++) block->sharedLines[i].written = 0;
  if (block->shared.begin == (uintptr_t)memory) return;
  dropGuesses(block);
  block->shared.begin = (uintptr_t)memory;
  for (uint32_t i = 0; i < block->shared.partCount; i++) {
    Object* part = &block->shared.parts[i];
    part->data = memory + block->run->variables[i].offset;
    part->begin = (uintptr_t)part->data;
  }
}

BlockCheck* startBlock(Resident* resident, uint32_t threads) {
  Run* run = (Run*)resident->kernel;
  BlockCheck* block = resident->check = run->spares ? run->spares : makeBlock(run, threads);
  run->spares = block->nextSpare;
  placeShared(block, resident->block.shared);

  const uint32_t* grid = resident->block.launch->gridSize;
  uint32_t* index = resident->block.index;
  memcpy(block->unshuffledIndex, index, sizeof block->unshuffledIndex);
  block->index = index[0] + grid[0] * (index[1] + grid[1] * index[2]);
  if (run->seed && !run->trial) block->index = shuffledBlock(run, block->index);
  index[0] = block->index % grid[0];
  index[1] = block->index / grid[0] % grid[1];
  index[2] = block->index / grid[0] / grid[1];
  block->number = run->firstBlock + block->index;
  block->random = ~(run->seed << 32 | block->index);
  block->time = block->barrierTime = block->barrierSite = 0;
  memset(block->warpTimes, 0, sizeof block->warpTimes);
  block->syncSite = NO_SYNC_POINT;
  block->hasSeveralSyncSites = false;
  return block;
}

void onBlockStart(Resident* resident) {
  Lanes* lanes = resident->lanes;
  BlockCheck* block = startBlock(resident, lanes->count);
  for (Lane* lane = lanes->lanes; lane < lanes->lanes + lanes->count; lane++) {
    lane->check = block;
    lane->syncPoint = lane->lastSite = 0;
  }
}

// Other blocks are about to run, which must see what this one has done.
void onBlockPause(Resident* resident) {
  closeLines(resident->check->run, resident->check);
  dropGuesses(resident->check);
}

void onBlockEnd(Resident* resident) {
  BlockCheck* block = resident->check;
  Run* run = block->run;
  leaveLines(block);
  if (!block->isTrial) dropGuesses(block);
  memcpy(resident->block.index, block->unshuffledIndex, sizeof block->unshuffledIndex);
  for (uint32_t i = 0; block->threadsKnowMore && i < block->threadCount; i++) {
    forgetAll(run, &block->threads[i].knowledge);
  }
  block->threadsKnowMore = false;
  forgetAll(run, &block->knowledge);
  for (uint32_t i = 0; resident->hasBarriers && i < NAMED_BARRIERS; i++) forgetAll(run, &block->atBarriers[i]);
  memset(block->threads, 0, block->threadCount * sizeof(ThreadCheck));
  block->nextSpare = run->spares;
  run->spares = block;
}

static void keep(void* signal) { (void)signal; }

// Frees all that running has added to the run.
void clearRun(Run* run) {
  for (BlockCheck* block = run->made; block; block = block->nextMade) {
    free(block->shared.parts);
    freeArena(&block->sharedInterval.arena);
  }
  freeTraces(&run->gridScratchLine);
  tdestroy(run->signals, keep);
  freeArena(&run->arena);
  free(run->findings);
}

// What src/checker/shadow.ts says of a command. Its variables follow, and then its clock's ticks.
typedef struct Description {
  uint32_t module, seed, chain, tick, origin, variableCount, chainCount;
} Description;

// The result stands for the kernel in a launch's packet. A copy or a fill has no `kernel`. A `seed` of 0 leaves blocks
// and warps in order.
EXPORT Run* hipts_check_begin(Owner* owner, const HiptsKernel* kernel, const HiptsKernel* vectorKernel, uint64_t serial,
                              const Description* command) {
  const size_t tableBytes = command->variableCount * sizeof(Variable) + command->chainCount * sizeof(uint32_t);
  Run* run = malloc(sizeof(Run) + tableBytes);
  if (!run) return NULL;
  Variable* variables = memcpy(run + 1, command + 1, tableBytes);
  *run = (Run){kernel ? *kernel : (HiptsKernel){0},
               vectorKernel,
               owner,
               serial,
               command->module,
               command->seed,
               {command->chainCount, (uint32_t*)(variables + command->variableCount)},
               command->chain,
               command->tick,
               command->origin,
               variables,
               command->variableCount,
               .trial = 0};
  return run;
}

// Ends a run that is not running. Returns how many findings it has. If those are more than `room`, it does nothing.
EXPORT uint32_t hipts_check_end(Run* run, Finding* findings, uint32_t room) {
  const uint32_t count = run->findingCount;
  if (count > room) return count;
  if (count) memcpy(findings, run->findings, count * sizeof(Finding));
  clearRun(run);
  free(run);
  return count;
}
