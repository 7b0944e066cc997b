// Finds races: compares each access with the last write and two reads of the same bytes in the same launch.
#include "check.h"

enum { WIDEST_CELL_SHIFT = 4, RECORDS_PER_CELL = 3 };

size_t recordBytes(const Object* object) { return object->cellCount * RECORDS_PER_CELL * sizeof(Record); }

// All the writes come first, and then each set of reads, so that what is never recorded takes no memory.
static Record* recordOf(const Object* object, int which, uint64_t cell) {
  return &object->records[which * object->cellCount + cell];
}

// Cells are as wide as the accesses so far allow, so that no two accesses to different bytes ever share one.
COLD static void fitCells(Run* run, Object* object, unsigned shift, bool keepsRecords) {
  Packet* packet = forbidEscape(run->worker);
  Object finer = {.size = object->size, .cellShift = shift, .cellCount = (object->size >> shift) + 1};
  if (!(finer.records = reserve(recordBytes(&finer)))) escape(run->worker, NO_MEMORY);
  for (int which = 0; keepsRecords && which < RECORDS_PER_CELL; which++) {
    for (uint64_t cell = 0; cell < finer.cellCount; cell++) {
      const Record* old = recordOf(object, which, cell >> (object->cellShift - shift));
      if (old->block) *recordOf(&finer, which, cell) = *old;
    }
  }
  unreserve(object->records, recordBytes(object));
  object->records = finer.records;
  object->cellShift = shift;
  object->cellCount = finer.cellCount;
  if (!keepsRecords) object->recordsSince = run->firstBlock;
  allowEscape(run->worker, packet);
}

static bool isKnownOver(const Facts* facts, const Record* record, uint32_t index, uint32_t warpSize) {
  return record->time < timeKnown(facts, blockKey(index)) ||
         record->time < timeKnown(facts, warpKey(index, record->rank / warpSize)) ||
         record->time < timeKnown(facts, threadKey(index, record->rank));
}

// Whether a launch's end, a barrier or the thread's own order has ended the recorded access.
INLINE bool isPlainlyOver(const Record* record, const HiptsThread* thread, const Object* object) {
  const BlockCheck* block = blockOf(thread);
  // Without branches, as which of these holds is often as random as the kernel's data.
  const bool isPast = (record->block != block->number) | (record->time < block->barrierTime);
  if (object->kind == SHARED || record->block == block->number) return isPast || record->rank == thread->rank;
  return record->block - (uint32_t)block->run->firstBlock >= block->run->blockCount;
}

// Whether the recorded access cannot race with one that the thread makes now.
INLINE bool isOver(const Record* record, const HiptsThread* thread, const Object* object) {
  if (isPlainlyOver(record, thread, object)) return true;
  const BlockCheck* block = blockOf(thread);
  const uint32_t index = record->block - (uint32_t)block->run->firstBlock;
  const Facts *own = checkOf(thread)->knowledge.known, *common = block->knowledge.known;
  const uint32_t warpSize = block->run->kernel.warpSize;
  return (own && isKnownOver(own, record, index, warpSize)) || (common && isKnownOver(common, record, index, warpSize));
}

// Volatile accesses are relaxed atomics to a GPU. But in shared memory, where no loop waits on them, they are nearly
// always there to count on a warp running in step, and so they race with each other.
static Strength strengthOf(Tag tag, const Object* object) {
  if (!(tag & (ATOMIC | VOLATILE))) return PLAIN;
  return tag & (ATOMIC | POLLS) || object->kind != SHARED ? STRONG : WEAK;
}

static bool mayOverlap(Strength a, Strength b) { return a != PLAIN && b != PLAIN && (a == STRONG || b == STRONG); }

// Updates the cell, and returns an access that races with `now`, or an empty record.
INLINE Record visitCell(const HiptsThread* thread, const Object* object, uint64_t cell, Record now, Tag tag) {
  Record race = {0};
  Record* write = recordOf(object, 0, cell);
  if (!isOver(write, thread, object)) {
    // Threads that write one value, as to a flag, give the same result in any order.
    if (tag & CHANGES_NOTHING) {
      *write = now;
      return race;
    }
    if (!mayOverlap(write->strength, now.strength)) {
      race = *write;
    } else if (now.strength == STRONG) {
      // The thread has seen this write, and may go on to plain accesses.
      write->block = 0;
    }
  }
  if (!(tag & WRITES)) {
    // The earliest read that is not over is the likeliest to race with a later write, so it stays.
    Record* first = recordOf(object, 1, cell);
    *(isOver(first, thread, object) ? first : recordOf(object, 2, cell)) = now;
    return race;
  }
  for (int which = 1; which < RECORDS_PER_CELL; which++) {
    Record* read = recordOf(object, which, cell);
    if (!read->block) continue;
    if (!race.block && !mayOverlap(read->strength, now.strength) && !isOver(read, thread, object)) race = *read;
    read->block = 0;
  }
  *write = now;
  return race;
}

COLD static void reportRace(const HiptsThread* thread, const Object* object, uint64_t offset, uint64_t bytes,
                            uint32_t site, Record earlier) {
  Run* run = blockOf(thread)->run;
  const Party other = {earlier.site, (uint32_t)(earlier.block - run->firstBlock), earlier.rank};
  report(run, (Finding){RACE, 1, partyOf(thread, site), other, .address = object->begin + offset, bytes}, object);
}

// Records hold the low half of a block's number, so very old ones would pass for new.
INLINE bool hasRecordsFor(const Run* run, const Object* object) {
  return object->records && run->firstBlock + run->blockCount <= object->recordsSince + UINT32_MAX;
}

// Does what `checkForRaces` would for a plain access to one whole cell, if that takes no more than a glance.
INLINE bool recordIfOrdered(const HiptsThread* thread, const Object* object, uint64_t cell, Tag tag, bool writes) {
  const BlockCheck* block = blockOf(thread);
  Record *write = recordOf(object, 0, cell), *first = write + object->cellCount;
  Record *second = first + object->cellCount, *updated = write;
  if (!isPlainlyOver(write, thread, object)) return false;
  if (writes) {
    if (!isPlainlyOver(first, thread, object) || !isPlainlyOver(second, thread, object)) return false;
    // Storing zeros where nothing was read would take memory.
    if (object->kind == SHARED || first->block) first->block = 0;
    if (object->kind == SHARED || second->block) second->block = 0;
  } else if (isPlainlyOver(first, thread, object)) {
    updated = first;
  } else {
    if (block->threadsKnowMore || block->knowledge.known) return false;
    updated = second;
  }
  *updated = (Record){block->number, block->time, thread->rank, PLAIN, siteOf(tag)};
  return true;
}

INLINE void checkForRaces(HiptsThread* thread, Object* object, uint64_t offset, uint64_t bytes, Tag tag) {
  const BlockCheck* block = blockOf(thread);
  Run* run = block->run;
  const unsigned shift = __builtin_ctzll(offset | bytes | 1 << WIDEST_CELL_SHIFT);
  const bool hasRecords = hasRecordsFor(run, object);
  if (!hasRecords || shift < object->cellShift) fitCells(run, object, shift, hasRecords);

  const Record now = {block->number, block->time, thread->rank, strengthOf(tag, object), siteOf(tag)};
  Record race = {0};
  for (uint64_t cell = offset >> object->cellShift; cell << object->cellShift < offset + bytes; cell++) {
    const Record found = visitCell(thread, object, cell, now, tag);
    if (!race.block) race = found;
  }
  if (race.block) reportRace(thread, object, offset, bytes, siteOf(tag), race);
}
