// The lines that a running block has opened.
//
// A line of global memory is opened at the block's first use of it, and closed when the block ends or pauses. In
// between, the block works on its own copy, so that threads which run other blocks are not in its way. The lines of
// shared memory are always open. Cells last only until the next barrier, since that orders all that they record.
#include <string.h>

#include "check.h"

// A block that uses more global memory than this much can describe closes its lines, and starts afresh.
enum { MOST_OPEN_BYTES = 8 << 20, MOST_KEPT_SAVED_BYTES = 8 << 20 };

// In a trial, lines stay open from one block to the next for as long as a fair part of them are used again.
enum { MOST_LINES_KEPT_OPEN = 8192, LINES_PER_REUSE = 16 };

// A line as it was before a trial wrote to it.
typedef struct Saved {
  struct Saved* next;
  Line* home;
  uint8_t* data;
  Bytes written, changed;
  uint8_t contents[LINE_BYTES];
} Saved;

INLINE void lockLine(Line* line) {
  for (unsigned turn = 1; atomic_exchange_explicit(&line->isLocked, true, memory_order_acquire); turn++) {
    turn % 256 ? relax() : (void)sched_yield();
  }
}

INLINE void unlockLine(Line* line) { atomic_store_explicit(&line->isLocked, false, memory_order_release); }

// The line must be locked.
void setWritten(Line* line, Bytes bytes, Bytes written) {
  line->written = (line->written & ~bytes) | (written & bytes);
}

INLINE OpenLine** bucketOf(Cache* cache, const Line* home) {
  // Neighbouring lines get neighbouring buckets, and lines that are a power of two apart do not share one.
  const uintptr_t number = (uintptr_t)home / sizeof(Line);
  return &cache->buckets[(number + (number >> 7) * 37) % (1 << BUCKET_BITS)];
}

INLINE OpenLine* findOpenLine(Cache* cache, const Line* home) {
  OpenLine* line = *bucketOf(cache, home);
  while (line && line->home != home) line = line->nextInBucket;
  return line;
}

INLINE Interval* intervalOf(BlockCheck* block, const OpenLine* line) {
  return line->home ? &block->cache->interval : &block->sharedInterval;
}

INLINE void updateSlowBytes(const BlockCheck* block, OpenLine* line) {
  line->slowToRead = line->strongWrite;
  line->slowToWrite = line->needsSaving ? UINT64_MAX : line->strongWrite | line->strongRead;
  if (block->isTrial) return;
  line->slowToRead |= line->earlier[PLAIN_WRITE] | line->earlier[STRONG_WRITE];
  line->slowToWrite |= line->slowToRead | line->earlier[PLAIN_READ] | line->earlier[STRONG_READ];
}

// Finds the bytes at which the block must look at the line's traces.
static void surveyTraces(const BlockCheck* block, OpenLine* line) {
  const Run* run = block->run;
  for (const Trace* trace = line->home->traces; trace; trace = trace->next) {
    const Use use = trace->record.use;
    if (!isOwnTrace(run, trace)) {
      // A write by another stream may be a signal to this one.
      const bool isUnordered = !comesBefore(run->owner->timeline, run->clock, trace->chain, trace->tick);
      if (isUnordered && use & USE_WRITES) line->earlier[STRONG_WRITE] |= trace->bytes;
    } else if (isTable(trace) || trace->block != block->number || trace->record.time >= block->barrierTime) {
      line->earlier[use & USE_IS_NARROW ? use & USE_WRITES : use % BASIC_USES] |= trace->bytes;
    }
  }
}

__attribute__((noinline)) static OpenLine* addOpenLine(BlockCheck* block, Object* object, uintptr_t address) {
  Cache* cache = block->cache;
  if (cache->lineArena.taken + cache->interval.arena.taken > MOST_OPEN_BYTES) closeLines(block->run, block);
  Line* home = lineAt(object, address);
  OpenLine *line = takeFrom(&cache->lineArena, sizeof(OpenLine), block->run->worker), **bucket = bucketOf(cache, home);
  *line = (OpenLine){.home = home,
                     .cellShift = NO_CELLS,
                     .written = isHidden(object->kind) || (!block->run->hasWaited && isUntouched(object, address))
                                    ? home->written
                                    : UINT64_MAX,
                     .nextInBucket = *bucket,
                     .nextOpen = cache->open,
                     .object = object,
                     .address = address & -LINE_BYTES,
                     .needsSaving = block->isTrial};
  if (block->isTrial)
    memset(line->lowestSite, UINT8_MAX, sizeof line->lowestSite);
  else
    surveyTraces(block, line);
  cache->openCount++;
  // Closing the line will need its traces, and the next threads will mostly need the next line.
  __builtin_prefetch(home->traces, 1);
  __builtin_prefetch(home + 2, 1);
  atomic_signal_fence(memory_order_seq_cst);
  cache->open = line;
  atomic_signal_fence(memory_order_seq_cst);
  return *bucket = line;
}

INLINE OpenLine* openLine(BlockCheck* block, Object* object, uintptr_t address) {
  if (object->kind == SHARED) return &block->sharedLines[(address - block->shared.begin) >> LINE_SHIFT];
  OpenLine* line = findOpenLine(block->cache, lineAt(object, address));
  return line ? line : addOpenLine(block, object, address);
}

static Sharer* copySharers(const Sharer* sharer, Arena* arena, Worker* worker) {
  Sharer *first = NULL, **link = &first;
  for (; sharer; sharer = sharer->next, link = &(*link)->next) {
    *link = takeFrom(arena, sizeof(Sharer), worker);
    **link = (Sharer){sharer->record, sharer->lanes, NULL};
  }
  return first;
}

COLD static void splitCells(const OpenLine* line, Cell* cells, unsigned shift, Arena* arena, Worker* worker) {
  for (unsigned byte = 0; byte < LINE_BYTES; byte += 1 << shift) {
    Cell* cell = &cells[byte >> shift];
    *cell = line->cells[byte >> line->cellShift];
    if (line->listed >> byte & 1) cell->sharers = copySharers(cell->sharers, arena, worker);
  }
}

// Cells are as wide as the accesses so far allow, so that no two accesses to different bytes ever share one.
INLINE void fitCells(BlockCheck* block, OpenLine* line, unsigned shift) {
  if (shift >= line->cellShift) return;
  Interval* interval = intervalOf(block, line);
  Cell* cells = takeFrom(&interval->arena, sizeof(Cell) * (LINE_BYTES >> shift), block->run->worker);
  if (line->cellShift == NO_CELLS) {
    line->nextInInterval = interval->lines;
    interval->lines = line;
    updateSlowBytes(block, line);
  } else {
    splitCells(line, cells, shift, &interval->arena, block->run->worker);
  }
  line->cells = cells;
  line->cellShift = shift;
}

// The first block of a trial to write to a line keeps what was there.
void saveLine(BlockCheck* block, OpenLine* line) {
  const Run* run = block->run;
  Cache* cache = block->cache;
  Line* home = line->home;
  Saved* saved = takeFrom(&cache->savedArena, sizeof(Saved), run->worker);
  Packet* packet = forbidEscape(run->worker);
  lockLine(home);
  if (home->savedIn != run->trial) {
    saved->next = cache->saved;
    saved->home = home;
    saved->data = line->object->data + (line->address - line->object->begin);
    saved->written = home->written;
    saved->changed = 0;
    memcpy(saved->contents, saved->data, LINE_BYTES);
    cache->saved = home->saved = saved;
    home->savedIn = run->trial;
  }
  unlockLine(home);
  line->needsSaving = false;
  allowEscape(run->worker, packet);
  updateSlowBytes(block, line);
}

// Only the bytes that the trial changed are put back, since the host may be using their neighbours.
void restoreSavedLines(const Cache* cache) {
  for (const Saved* saved = cache->saved; saved; saved = saved->next) {
    FOR_EACH_BIT(byte, saved->changed) saved->data[byte] = saved->contents[byte];
    lockLine(saved->home);
    setWritten(saved->home, saved->changed, saved->written);
    unlockLine(saved->home);
  }
}

void dropSavedLines(Cache* cache) {
  cache->saved = NULL;
  (cache->savedArena.taken > MOST_KEPT_SAVED_BYTES ? freeArena : rewindArena)(&cache->savedArena);
}

// Tells the line, which must be locked, of the block's writes.
INLINE void publishWrites(const OpenLine* line, Bytes bytes, bool isTrial) {
  if (!bytes) return;
  setWritten(line->home, bytes, line->written);
  if (isTrial) line->home->saved->changed |= bytes;
}

INLINE void noteSite(OpenLine* line, Use use, Tag tag) {
  if (siteOf(tag) < line->lowestSite[use % BASIC_USES]) line->lowestSite[use % BASIC_USES] = siteOf(tag);
}

INLINE void clearCells(OpenLine* line) {
  line->write = line->read = line->crowded = line->contended = line->strongRead = line->strongWrite = line->listed = 0;
  line->settledReads = line->ended[PLAIN_READ];
  line->cellShift = NO_CELLS;
}

INLINE Bytes writesAmong(const Bytes uses[BASIC_USES]) { return uses[PLAIN_WRITE] | uses[STRONG_WRITE]; }

INLINE void summariseInterval(Cache* cache, OpenLine* line) {
  if (!(line->read | line->write | line->strongWrite)) return;
  if (!(line->earlier[PLAIN_READ] | writesAmong(line->earlier))) {
    line->nextInBlock = cache->usedByBlock;
    cache->usedByBlock = line;
  }
  line->earlier[PLAIN_READ] |= line->read;
  line->earlier[PLAIN_WRITE] |= line->write;
  line->earlier[STRONG_WRITE] |= line->strongWrite;
}

static void endGlobalInterval(const BlockCheck* block) {
  Interval* interval = &block->cache->interval;
  for (OpenLine* line = interval->lines; line; line = line->nextInInterval) {
    if (block->isTrial) {
      summariseInterval(block->cache, line);
    } else {
      lockLine(line->home);
      // A write that a thread has seen may be gone from the cells, but its bytes are still written.
      publishWrites(line, line->write | line->strongWrite | line->written, false);
      traceInterval(block, line);
      unlockLine(line->home);
    }
    clearCells(line);
  }
  interval->lines = NULL;
  rewindArena(&interval->arena);
}

void endInterval(BlockCheck* block) {
  for (OpenLine* line = block->sharedInterval.lines; line; line = line->nextInInterval) clearCells(line);
  block->sharedInterval.lines = NULL;
  rewindArena(&block->sharedInterval.arena);
  if (!block->cache->interval.lines) return;
  Packet* packet = forbidEscape(block->run->worker);
  endGlobalInterval(block);
  allowEscape(block->run->worker, packet);
}

// A guess may still point at it.
INLINE void forgetLine(Cache* cache, OpenLine* line) {
  *bucketOf(cache, line->home) = NULL;
  line->home = NULL;
}

// Adds what a block of a trial has done to what the thread's earlier blocks did, with which it must not conflict.
static void summariseBlock(Run* run) {
  Cache* cache = run->cache;
  for (OpenLine* line = cache->usedByBlock; line; line = line->nextInBlock) {
    Bytes *own = line->earlier, *ended = line->ended;
    const Bytes endedPlainly = ended[PLAIN_READ] | ended[PLAIN_WRITE];
    if ((own[PLAIN_READ] & writesAmong(ended)) | (own[STRONG_WRITE] & endedPlainly) |
        (own[PLAIN_WRITE] & (endedPlainly | ended[STRONG_WRITE])))
      run->packet->failure = ABORTED;
    cache->reuses += (endedPlainly | ended[STRONG_WRITE]) != 0;
    // A write stands for a read of the same bytes.
    own[PLAIN_READ] &= ~own[PLAIN_WRITE];
    for (Use use = 0; use < BASIC_USES; use++) {
      ended[use] |= own[use];
      own[use] = 0;
    }
    line->settledReads = ended[PLAIN_READ];
  }
  cache->usedByBlock = NULL;
}

static void closeTrialLine(Run* run, OpenLine* line) {
  lockLine(line->home);
  publishWrites(line, writesAmong(line->ended), true);
  for (Use use = 0; use < BASIC_USES; use++) {
    if (line->ended[use]) traceSummary(run, line->object, line->address, line->ended[use], use, line->lowestSite[use]);
  }
  unlockLine(line->home);
}

static void emptyCache(Cache* cache) {
  cache->open = cache->usedByBlock = cache->interval.lines = NULL;
  cache->openCount = cache->reuses = cache->endedBlocks = 0;
  rewindArena(&cache->interval.arena);
  rewindArena(&cache->lineArena);
}

// `running` is null between blocks.
void closeLines(Run* run, const BlockCheck* running) {
  Cache* cache = run->cache;
  if (!cache->open) return;
  Packet* packet = forbidEscape(run->worker);
  if (running) endGlobalInterval(running);
  if (run->trial) summariseBlock(run);
  for (OpenLine* line = cache->open; line; line = line->nextOpen) {
    if (run->trial) closeTrialLine(run, line);
    forgetLine(cache, line);
  }
  emptyCache(cache);
  restoreEscape(run->worker, packet);
}

void leaveLines(BlockCheck* block) {
  Cache* cache = block->cache;
  endInterval(block);
  if (block->isTrial) {
    Packet* packet = forbidEscape(block->run->worker);
    summariseBlock(block->run);
    allowEscape(block->run->worker, packet);
    const bool areReused = ++cache->endedBlocks == 1 || cache->reuses * LINES_PER_REUSE >= cache->openCount;
    if (areReused && cache->openCount < MOST_LINES_KEPT_OPEN) return;
  }
  closeLines(block->run, NULL);
}

void abandonLines(Cache* cache) {
  for (OpenLine* line = cache->open; line; line = line->nextOpen) {
    const bool isSaved = cache->savedArena.taken > 0 && !line->needsSaving;
    const Bytes earlier = isSaved ? writesAmong(line->earlier) | writesAmong(line->ended) : 0;
    lockLine(line->home);
    publishWrites(line, line->write | line->strongWrite | earlier, isSaved);
    unlockLine(line->home);
    forgetLine(cache, line);
  }
  emptyCache(cache);
}
