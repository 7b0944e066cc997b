// Finds races within a launch. An access is compared with what its cells record of the block's present interval, and
// with the traces that the launch has left on its line.
//
// A plain write takes the place of all earlier accesses to its bytes: each was either ordered before it, or has been
// reported. Reads and strong accesses do not conflict with their own kind, so all of those are kept.
#include "check.h"

enum { WIDEST_CELL_SHIFT = 4, SHARERS_SEARCHED = 4, MOST_INTERVAL_BYTES = 32 << 20 };

// Volatile accesses are relaxed atomics to a GPU. But in shared memory, where no loop waits on them, they are nearly
// always there to count on a warp running in step, and so they race with each other.
INLINE Use useOf(Tag tag, const Object* object) {
  const Use use = tag & WRITES ? USE_WRITES : 0;
  if (!(tag & (ATOMIC | VOLATILE | IS_GUESS))) return use;
  if (!(tag & (ATOMIC | POLLS | IS_GUESS)) && object->kind == SHARED) return use | USE_IS_WEAK;
  return use | USE_IS_STRONG | (tag & BLOCK_SCOPE ? USE_IS_NARROW : 0) | (tag & POLLS ? USE_POLLS : 0);
}

INLINE bool conflicts(Use a, Use b, bool inOneBlock) {
  if (!((a | b) & USE_WRITES)) return false;
  const Use special = USE_IS_STRONG | USE_IS_WEAK;
  const bool mayOverlap = a & special && b & special && (a | b) & USE_IS_STRONG;
  return !mayOverlap || (!inOneBlock && (a | b) & USE_IS_NARROW);
}

// Whether the thread's own order, or a synchronisation point of its whole warp, has ended an access of its block.
INLINE bool isPlainlyOver(const BlockCheck* block, Record record, uint32_t rank) {
  const uint32_t warp = rank >> block->warpShift;
  return record.rank == rank || (record.time < block->warpTimes[warp] && record.rank >> block->warpShift == warp);
}

static bool isKnownOver(const Facts* facts, Record record, uint32_t index, uint32_t warpShift) {
  return record.time < timeKnown(facts, blockKey(index)) ||
         record.time < timeKnown(facts, warpKey(index, record.rank >> warpShift)) ||
         record.time < timeKnown(facts, threadKey(index, record.rank));
}

// Whether an access of the block with this index cannot race with one that the thread makes now.
INLINE bool isOver(const HiptsThread* thread, Record record, uint32_t index) {
  const BlockCheck* block = blockOf(thread);
  if (index == block->index && (record.time < block->barrierTime || isPlainlyOver(block, record, thread->rank)))
    return true;
  const Facts *own = checkOf(thread)->knowledge.known, *common = block->knowledge.known;
  return (own && isKnownOver(own, record, index, block->warpShift)) ||
         (common && isKnownOver(common, record, index, block->warpShift));
}

COLD static void reportRace(const Access* access, const Object* object, Use use, Record earlier, uint32_t index) {
  const HiptsThread* thread = access->thread;
  const BlockCheck* block = blockOf(thread);
  const uint32_t site = siteOf(access->tag);
  const bool isOneWarp = index == block->index && earlier.rank >> block->warpShift == thread->rank >> block->warpShift;
  const bool isAfterFence = earlier.time < checkOf(thread)->fenceTime;
  uint64_t detail = (uint64_t)block->barrierSite << 32;
  if (isOneWarp && (earlier.site != site || isAfterFence)) detail |= IN_STEP | (isAfterFence ? AFTER_FENCE : 0);
  if (use & earlier.use & USE_IS_STRONG) detail |= SCOPE_TOO_SMALL;
  const Party other = {earlier.site, index, earlier.rank};
  report(block->run, (Finding){RACE, 1, partyOf(thread, site), other, access->address, access->bytes, .detail = detail},
         object);
}

// Returns whether the access needs no further comparing.
INLINE bool compare(const Access* access, const Object* object, Use use, Record earlier, uint32_t index) {
  if (!conflicts(use, earlier.use, index == blockOf(access->thread)->index) || isOver(access->thread, earlier, index))
    return false;
  // Threads that write one value, as to a flag, give the same result in any order.
  if (!(access->tag & CHANGES_NOTHING && earlier.use & USE_WRITES)) reportRace(access, object, use, earlier, index);
  return true;
}

static bool compareWithSharers(const Access* access, const Object* object, Use use, const Sharer* sharer) {
  for (; sharer; sharer = sharer->next) {
    if (!conflicts(use, sharer->record.use, true)) continue;
    FOR_EACH_BIT(lane, sharer->lanes) {
      Record record = sharer->record;
      record.rank += lane;
      if (compare(access, object, use, record, blockOf(access->thread)->index)) return true;
    }
  }
  return false;
}

INLINE void addSharer(BlockCheck* block, OpenLine* line, Cell* cell, Bytes bytes, Record now) {
  const uint64_t lane = UINT64_C(1) << (now.rank & ((1u << block->warpShift) - 1));
  now.rank = now.rank >> block->warpShift << block->warpShift;
  Sharer *first = line->listed & bytes ? cell->sharers : NULL, *sharer = first;
  for (int searched = 0; sharer && searched < SHARERS_SEARCHED; sharer = sharer->next, searched++) {
    if (sharer->record.rank != now.rank || sharer->record.site != now.site) continue;
    // A later access by the same threads takes the place of an earlier one.
    if (sharer->record.time != now.time && sharer->lanes != lane &&
        sharer->record.time >= block->warpTimes[now.rank >> block->warpShift])
      continue;
    sharer->lanes = sharer->record.time == now.time ? sharer->lanes | lane : lane;
    sharer->record = now;
    return;
  }
  Arena* arena = &intervalOf(block, line)->arena;
  if (first && arena->taken > MOST_INTERVAL_BYTES) return;
  sharer = takeFrom(arena, sizeof(Sharer), block->run->worker);
  *sharer = (Sharer){now, lane, first};
  cell->sharers = sharer;
  line->listed |= bytes;
}

__attribute__((noinline)) static void addReader(BlockCheck* block, OpenLine* line, Cell* cell, Bytes bytes,
                                                Record now) {
  addSharer(block, line, cell, bytes, now);
}

// Where only barriers order threads, a write races with any read by another thread, so two readers stand for all. A
// trial then need not even know who the second was.
INLINE void recordRead(BlockCheck* block, OpenLine* line, Cell* cell, Bytes bytes, Record now, Tag tag) {
  if (!(bytes & ~line->settledReads)) return;
  if (!(line->read & bytes) || isPlainlyOver(block, cell->read, now.rank)) {
    cell->read = now;
    line->read |= bytes;
    return;
  }
  line->crowded |= bytes;
  // A thread that reads what another has written is still compared with that write.
  if (!(tag & PARTLY_ORDERED) && !(line->slowToRead & bytes))
    line->settledReads |= bytes & ~line->write & line->written;
  if (!block->isTrial || tag & PARTLY_ORDERED) addReader(block, line, cell, bytes, now);
}

// Does what `checkForRaces` would for a plain access to one whole cell, if that takes no more than a glance.
INLINE bool recordIfOrdered(const HiptsThread* thread, OpenLine* line, unsigned offset, unsigned shift, Tag tag,
                            bool writes) {
  BlockCheck* block = blockOf(thread);
  const Bytes bytes = bytesFrom(offset, 1 << shift);
  if (line->cellShift != shift ||
      bytes & (writes ? line->slowToWrite | line->crowded : line->slowToRead | ~line->written))
    return false;
  Cell* cell = &line->cells[offset >> shift];
  const Record now = {block->time, writes, siteOf(tag), thread->rank};
  if (line->write & bytes && !isPlainlyOver(block, cell->write, thread->rank)) return false;
  if (!writes) {
    recordRead(block, line, cell, bytes, now, tag);
    return true;
  }
  if (line->read & bytes && !isPlainlyOver(block, cell->read, thread->rank)) return false;
  cell->write = now;
  line->write |= bytes;
  line->written |= bytes;
  line->read &= ~bytes;
  return true;
}

// A thread that acts on the value of a strong access has seen the strong writes before it, as when the last block to
// take a ticket resets the counter. They cannot race with what it does next.
INLINE bool seesWrites(const Access* access, Use use) { return use & USE_IS_STRONG && access->tag & OBSERVES; }

static void dropStrongWrites(OpenLine* line, Cell* cell, Bytes bytes) {
  for (Sharer** link = &cell->sharers; *link;) {
    if ((*link)->record.use & USE_WRITES)
      *link = (*link)->next;
    else
      link = &(*link)->next;
  }
  line->strongWrite &= ~bytes;
  line->contended &= ~bytes;
}

INLINE bool isUpdatedByAnother(const Sharer* last, Record now, uint32_t warpShift) {
  const bool isOwn =
      last->record.rank >> warpShift == now.rank >> warpShift && last->lanes >> (now.rank - last->record.rank) & 1;
  return last->record.use & USE_WRITES && !isOwn;
}

INLINE bool visitCell(const Access* access, const Object* object, OpenLine* line, unsigned first, Use use,
                      bool isSettled) {
  BlockCheck* block = blockOf(access->thread);
  Cell* cell = &line->cells[first >> line->cellShift];
  const Bytes bytes = bytesFrom(first, 1 << line->cellShift);
  const bool writes = use & USE_WRITES, isStrong = use & USE_IS_STRONG;
  if (!isSettled && line->write & bytes) isSettled = compare(access, object, use, cell->write, block->index);
  if (!isSettled && writes && line->read & bytes) isSettled = compare(access, object, use, cell->read, block->index);
  if (writes && line->crowded & bytes && block->isTrial && !(access->tag & PARTLY_ORDERED)) giveUpTrial(block->run);
  const Bytes rivals =
      (writes ? line->crowded : 0) | (isStrong ? 0 : line->strongWrite | (writes ? line->strongRead : 0));
  if (!isSettled && rivals & line->listed & bytes) isSettled = compareWithSharers(access, object, use, cell->sharers);

  const Record now = {block->time, use, siteOf(access->tag), access->thread->rank};
  if (writes) line->settledReads &= ~bytes;
  if (isStrong) {
    if (seesWrites(access, use) && line->strongWrite & bytes) dropStrongWrites(line, cell, bytes);
    // The update that verifies a guess stands for it.
    if (access->tag & IS_GUESS) return isSettled;
    if (writes && line->strongWrite & bytes && isUpdatedByAnother(cell->sharers, now, block->warpShift))
      line->contended |= bytes;
    addSharer(block, line, cell, bytes, now);
    *(writes ? &line->strongWrite : &line->strongRead) |= bytes;
  } else if (writes) {
    cell->write = now;
    line->write |= bytes;
    line->read &= ~bytes;
    line->crowded &= ~bytes;
    line->contended &= ~bytes;
    line->strongRead &= ~bytes;
    line->strongWrite &= ~bytes;
    line->listed &= ~bytes;
  } else {
    recordRead(block, line, cell, bytes, now, access->tag);
  }
  return isSettled;
}

static bool compareWithTraces(const Access* access, const Object* object, const OpenLine* line, Bytes bytes, Use use) {
  Run* run = blockOf(access->thread)->run;
  // The write that this one repeats may lie behind the reads that followed it.
  bool isSettled = access->tag & CHANGES_NOTHING && line->earlier[PLAIN_WRITE] & bytes;
  for (Trace* trace = line->home->traces; trace; trace = trace->next) {
    if (!(trace->bytes & bytes)) continue;
    const bool isStrongWrite = trace->record.use % BASIC_USES == STRONG_WRITE;
    if (!isOwnTrace(run, trace)) {
      const bool isSignal = isStrongWrite ? seesWrites(access, use) : trace->record.use & USE_WRITES && use & USE_POLLS;
      if (isSignal && !comesBefore(run->owner->timeline, run->clock, trace->chain, trace->tick))
        excuseAllStarted(run->owner->timeline);
      continue;
    }
    Record record = trace->record;
    uint32_t lastRank = UINT32_MAX, lastIndex = 0;
    FOR_EACH_BIT(byte, isSettled || !conflicts(use, record.use, false) ? 0 : trace->bytes & bytes) {
      record.rank = rankAt(trace, byte);
      const uint32_t index = blockAt(trace, byte) - (uint32_t)run->firstBlock;
      if ((record.rank != lastRank || index != lastIndex) && (isSettled = compare(access, object, use, record, index)))
        break;
      lastRank = record.rank;
      lastIndex = index;
    }
    if (isStrongWrite && seesWrites(access, use)) trace->bytes &= ~bytes;
  }
  return isSettled;
}

// The bytes whose traces matter to an access. Narrow ones are listed with the plain.
INLINE Bytes tracedRivals(const Access* access, const OpenLine* line, Use use) {
  const bool conflictsWithStrong =
      !(use & USE_IS_STRONG) || use & (USE_IS_NARROW | USE_POLLS) || access->tag & OBSERVES;
  const Bytes writes = line->earlier[PLAIN_WRITE] | (conflictsWithStrong ? line->earlier[STRONG_WRITE] : 0);
  const Bytes reads = line->earlier[PLAIN_READ] | (conflictsWithStrong ? line->earlier[STRONG_READ] : 0);
  return use & USE_WRITES ? writes | reads : writes;
}

// `bytes` are the part of the access that lies in the line.
INLINE void checkForRaces(const Access* access, const Object* object, OpenLine* line, Bytes bytes, Use use) {
  BlockCheck* block = blockOf(access->thread);
  const unsigned first = __builtin_ctzll(bytes), end = LINE_BYTES - __builtin_clzll(bytes);
  fitCells(block, line, __builtin_ctz(first | end | 1 << WIDEST_CELL_SHIFT));
  noteSite(line, use, access->tag);
  bool isSettled =
      !block->isTrial && bytes & tracedRivals(access, line, use) && compareWithTraces(access, object, line, bytes, use);
  for (unsigned byte = first; byte < end; byte += 1 << line->cellShift) {
    isSettled = visitCell(access, object, line, byte, use, isSettled);
  }
  updateSlowBytes(block, line);
}
