// A checked launch and its blocks: their state, their findings, and the order that a seed gives them.
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

enum { CHUNK_BYTES = 64 << 10 };

typedef struct Chunk {
  struct Chunk* next;
  size_t used, capacity;
  _Alignas(16) char bytes[];
} Chunk;

static uint64_t nextBlock = 1;

void* reserveFor(Run* run, size_t bytes) {
  bytes = divideUp(bytes, 16) * 16;
  if (!run->chunks || run->chunks->used + bytes > run->chunks->capacity) {
    Packet* packet = forbidEscape(run->worker);
    Chunk* chunk = calloc(1, sizeof(Chunk) + most(bytes, CHUNK_BYTES));
    if (!chunk) escape(run->worker, NO_MEMORY);
    *chunk = (Chunk){.next = run->chunks, .capacity = most(bytes, CHUNK_BYTES)};
    run->chunks = chunk;
    allowEscape(run->worker, packet);
  }
  return run->chunks->bytes + (run->chunks->used += bytes) - bytes;
}

Party partyOf(const HiptsThread* thread, uint32_t site) { return (Party){site, blockOf(thread)->index, thread->rank}; }

// Keeps the first of each kind at each pair of sites, and counts the rest.
void report(Run* run, Finding finding, const Object* object) {
  if (!run->findings) run->findings = reserveFor(run, MOST_FINDINGS * sizeof(Finding));
  for (Finding* known = run->findings; known < run->findings + run->findingCount; known++) {
    if (known->kind == finding.kind && known->party.site == finding.party.site &&
        known->other.site == finding.other.site) {
      known->count++;
      return;
    }
  }
  if (run->findingCount == MOST_FINDINGS) return;
  describeObject(&finding, object);
  run->findings[run->findingCount] = finding;
  atomic_signal_fence(memory_order_seq_cst);
  run->findingCount++;
}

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

static void startRun(Run* run, Worker* worker, const HiptsLaunch* launch) {
  run->worker = worker;
  run->frameBytes = run->kernel.frameBytesPerWarp / run->kernel.warpSize;
  run->blockCount = volume(launch->gridSize);
  // No block's number may be 0 in its low half, which marks an empty record.
  if ((uint32_t)nextBlock + run->blockCount > UINT32_MAX) nextBlock = (nextBlock | UINT32_MAX) + 2;
  run->firstBlock = nextBlock;
  nextBlock += run->blockCount;
  run->variables[run->variableCount - 1].size = launch->dynamicSharedBytes;
  run->gridScratch =
      (Object){.kind = DEVICE, .size = launch->gridScratch ? 16 * sizeof(uint32_t) : 0, .freedAt = UINT64_MAX};
  run->gridScratch.data = (uint8_t*)launch->gridScratch;
  run->gridScratch.begin = (uintptr_t)launch->gridScratch;
}

static BlockCheck* makeBlock(Run* run, uint32_t threads) {
  BlockCheck* block = reserveFor(run, sizeof(BlockCheck) + threads * sizeof(ThreadCheck));
  Packet* packet = forbidEscape(run->worker);
  block->run = run;
  block->nextMade = run->made;
  run->made = block;
  if (!divideObject(&block->shared, SHARED, run->variables, run->variableCount, run->module)) {
    escape(run->worker, NO_MEMORY);
  }
  allowEscape(run->worker, packet);
  return block;
}

static void placeShared(BlockCheck* block, uint8_t* memory) {
  block->shared.begin = (uintptr_t)memory;
  for (uint32_t i = 0; i < block->shared.partCount; i++) {
    Object* part = &block->shared.parts[i];
    part->data = memory + block->run->variables[i].offset;
    part->begin = (uintptr_t)part->data;
    memset(part->written, 0, part->size);
    block->shared.size = block->run->variables[i].offset + part->size;
  }
}

void onBlockStart(Resident* resident) {
  Lanes* lanes = resident->lanes;
  Run* run = (Run*)lanes->kernel;
  if (!run->worker) startRun(run, lanes->worker, resident->block.launch);
  BlockCheck* block = resident->check = run->spares ? run->spares : makeBlock(run, lanes->count);
  run->spares = block->nextSpare;
  placeShared(block, resident->block.shared);
  dropGuesses();

  const uint32_t* grid = resident->block.launch->gridSize;
  uint32_t* index = resident->block.index;
  memcpy(block->unshuffledIndex, index, sizeof block->unshuffledIndex);
  block->index = index[0] + grid[0] * (index[1] + grid[1] * index[2]);
  if (run->seed) block->index = shuffledBlock(run, block->index);
  index[0] = block->index % grid[0];
  index[1] = block->index / grid[0] % grid[1];
  index[2] = block->index / grid[0] / grid[1];
  block->number = run->firstBlock + block->index;
  block->random = ~(run->seed << 32 | block->index);
  block->time = block->barrierTime = 0;
  block->meetingSite = NO_MEETING;
  block->meetsInSeveralPlaces = false;
}

void onBlockEnd(Resident* resident) {
  BlockCheck* block = resident->check;
  Run* run = block->run;
  memcpy(resident->block.index, block->unshuffledIndex, sizeof block->unshuffledIndex);
  for (uint32_t i = 0; block->threadsKnowMore && i < resident->lanes->count; i++) {
    forgetAll(run, &block->threads[i].knowledge);
  }
  block->threadsKnowMore = false;
  forgetAll(run, &block->knowledge);
  for (uint32_t i = 0; resident->hasBarriers && i < NAMED_BARRIERS; i++) forgetAll(run, &block->atBarriers[i]);
  memset(block->threads, 0, resident->lanes->count * sizeof(ThreadCheck));
  block->nextSpare = run->spares;
  run->spares = block;
}

// The result stands for the kernel in a packet. A `seed` of 0 leaves blocks and warps in order.
EXPORT Run* hipts_check_begin(Owner* owner, const HiptsKernel* kernel, const Variable* variables, uint32_t count,
                              uint32_t module, uint64_t serial, uint32_t seed) {
  Run* run = malloc(sizeof(Run) + count * sizeof(Variable));
  if (!run) return NULL;
  *run = (Run){*kernel, owner, serial, module, seed, .variableCount = count};
  memcpy(run->variables, variables, count * sizeof(Variable));
  return run;
}

static void keep(void* signal) { (void)signal; }

// Ends a run that is not running. Gives its findings, and returns how many there are.
EXPORT uint32_t hipts_check_end(Run* run, Finding* findings) {
  const uint32_t count = run->findingCount;
  if (count) memcpy(findings, run->findings, count * sizeof(Finding));
  for (BlockCheck* block = run->made; block; block = block->nextMade) clearObject(&block->shared);
  clearObject(&run->gridScratch);
  tdestroy(run->signals, keep);
  for (Chunk* chunk; (chunk = run->chunks);) {
    run->chunks = chunk->next;
    free(chunk);
  }
  free(run);
  return count;
}
