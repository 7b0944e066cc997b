// What commands leave on the lines of global memory, and the races between commands that this shows.
//
// A trace stays until later accesses that are ordered after it have covered its bytes, so a line holds about one trace
// for its last write and one for each stream that has read it since. Two commands race if neither comes before the
// other in the order of streams and events, whichever of them happened to run first.
//
// A launch that runs in order leaves exact traces, which name each byte's thread and time, and later blocks compare
// their accesses with those. Trials, copies and fills leave summaries.
#include <stdlib.h>
#include <string.h>

#include "check.h"

// Every byte that a launch has used keeps one exact trace of each use. Traces of further threads matter only where a
// fence orders some of them and not the rest, so their number is limited.
enum { MOST_EXTRA_TRACES = 1 << 18, MOST_TRACES_OF_LINE = 96, LANES_TRACED = 4 };

INLINE bool isOwnTrace(const Run* run, const Trace* trace) {
  return trace->tick == run->tick && trace->block - (uint32_t)run->firstBlock < run->blockCount;
}

// A clock with no chains is that of a command which is not judged.
INLINE bool comesBefore(const Timeline* timeline, Clock clock, uint32_t chain, uint32_t tick) {
  return (chain < clock.chainCount && tick <= clock.ticks[chain]) || chain == 0 || clock.chainCount == 0 ||
         tick <= timeline->excused[chain];
}

// A program has ordered its streams by a flag in memory. What exactly that orders is not followed.
void excuseAllStarted(Timeline* timeline) { memcpy(timeline->excused, timeline->started, sizeof timeline->excused); }

// Excuses the commands that have started, as far as the clock includes them.
EXPORT void hipts_check_excuse(Owner* owner, const uint32_t* ticks, uint32_t chainCount) {
  Timeline* timeline = owner->timeline;
  for (uint32_t chain = 0; chain < chainCount; chain++) {
    timeline->excused[chain] = most(timeline->excused[chain], least(timeline->started[chain], ticks[chain]));
  }
}

void freeTraces(Line* line) {
  for (Trace* trace; (trace = line->traces);) {
    line->traces = trace->next;
    free(trace);
  }
}

COLD static void reportStreamRace(Run* run, Object* object, uintptr_t address, const Trace* now, const Trace* other) {
  address += __builtin_ctzll(now->bytes & other->bytes);
  const Finding finding = {STREAM_RACE,
                           1,
                           {now->record.site, now->origin, now->record.use},
                           {other->record.site, other->origin, other->record.use},
                           address,
                           1,
                           .detail = other->tick};
  // Neighbouring variables share a line.
  report(run, finding, object->kind == VARIABLE || object->partCount ? partAt(objectNear(address), address) : object);
}

// Whether everything that conflicts with the earlier use also conflicts with the later one.
INLINE bool standsFor(Use later, Use earlier) {
  return later == PLAIN_WRITE || later == earlier || (later == PLAIN_READ && !(earlier & USE_WRITES));
}

INLINE void checkOtherCommand(Run* run, Object* object, uintptr_t address, const Trace* now, Trace* other) {
  const Use use = now->record.use, otherUse = other->record.use;
  if (comesBefore(run->owner->timeline, run->clock, other->chain, other->tick)) {
    if (standsFor(use, otherUse)) other->bytes &= ~now->bytes;
  } else if (conflicts(use, otherUse, false) && !((use | otherUse) & USE_POLLS)) {
    reportStreamRace(run, object, address, now, other);
  }
}

INLINE Trace traceOf(const Run* run, Bytes bytes, Record record, uint32_t block) {
  return (Trace){bytes, NULL, record, block, run->tick, run->origin, run->chain, .period = LINE_BYTES - 1};
}

// Unlinks the trace if nothing is left of it, and keeps the first such as a spare. Returns the link to go on with.
INLINE Trace** pruneOrPass(Trace** link, Trace** spare) {
  Trace* trace = *link;
  if (trace->bytes) return &trace->next;
  *link = trace->next;
  if (*spare)
    free(trace);
  else
    *spare = trace;
  return link;
}

INLINE void insertTrace(Run* run, Line* line, const Trace* now, Trace* spare) {
  Trace* trace = spare ? spare : malloc(sizeof(Trace));
  if (!trace) return (void)failPacket(run->packet, NO_MEMORY);
  *trace = *now;
  trace->next = line->traces;
  line->traces = trace;
}

void traceSummary(Run* run, Object* object, uintptr_t address, Bytes bytes, Use use, uint32_t site) {
  Line* line = lineAt(object, address);
  const Trace now = traceOf(run, bytes, (Record){.use = use, .site = site}, run->firstBlock);
  Trace *twin = NULL, *spare = NULL;
  for (Trace** link = &line->traces; *link; link = pruneOrPass(link, &spare)) {
    Trace* trace = *link;
    if (isOwnTrace(run, trace)) {
      if (trace->record.use == use) twin = trace;
      if (run->trial && trace->bytes & bytes && conflicts(use, trace->record.use, false))
        run->packet->failure = ABORTED;
    } else if (trace->bytes & bytes) {
      checkOtherCommand(run, object, address, &now, trace);
    }
  }
  notePageUse(object, address, &now);
  if (!twin) return insertTrace(run, line, &now, spare);
  twin->bytes |= bytes;
  twin->record.site = least(twin->record.site, site);
  if (spare) free(spare);
}

static Bytes bytesOfBlock(const Trace* trace, Bytes among, uint32_t block) {
  if (!isTable(trace)) return trace->block == block ? among : 0;
  Bytes bytes = 0;
  FOR_EACH_BIT(byte, trace->bytes & among) bytes |= (Bytes)(blockAt(trace, byte) == block) << byte;
  return bytes;
}

static void traceExactly(const BlockCheck* block, const OpenLine* open, const Trace* now) {
  Run* run = block->run;
  const Use use = now->record.use;
  Trace* spare = NULL;
  Bytes covered = 0;
  uint32_t count = 0;
  for (Trace** link = &open->home->traces; *link; link = pruneOrPass(link, &spare), count++) {
    Trace* trace = *link;
    if (!(trace->bytes & now->bytes)) continue;
    if (!isOwnTrace(run, trace)) {
      checkOtherCommand(run, open->object, open->address, now, trace);
      continue;
    }
    const bool isAlike = trace->record.use == use;
    const unsigned byte = __builtin_ctzll(trace->bytes & now->bytes);
    // A loop that waits repeats its access after each pause.
    const bool isOneCell = isTable(trace) && now->bytes == bytesFrom(byte, trace->period + 1);
    const bool isRepeat = (isOneCell || (trace->bytes == now->bytes && !isTable(trace))) &&
                          !(trace->stride | now->stride) && rankAt(trace, byte) == rankAt(now, byte);
    const bool isOver = trace->record.time < block->barrierTime || isRepeat;
    if (use == PLAIN_WRITE) trace->bytes &= ~now->bytes;
    if (isAlike && isOver) trace->bytes &= ~bytesOfBlock(trace, now->bytes, now->block);
    if (isAlike) covered |= trace->bytes;
  }
  notePageUse(open->object, open->address, now);
  const bool isExtra = !(now->bytes & ~covered);
  if (isExtra && (count >= MOST_TRACES_OF_LINE || run->extraTraces == MOST_EXTRA_TRACES)) return free(spare);
  run->extraTraces += isExtra;
  if (joinTable(run, open->home, now)) return free(spare);
  insertTrace(run, open->home, now, spare);
}

static Record recordAt(const OpenLine* line, unsigned byte, bool isWrite) {
  const Cell* cell = &line->cells[byte >> line->cellShift];
  return isWrite ? cell->write : cell->read;
}

// Neighbouring threads mostly use evenly spaced bytes, so a few traces describe a line's cells exactly. Each takes its
// pattern from the first three threads that it finds.
static void traceCells(const BlockCheck* block, const OpenLine* line, Bytes left, bool isWrite) {
  const unsigned width = 1 << line->cellShift;
  const Bytes cellStarts = UINT64_MAX / bytesFrom(0, width);
  while (left) {
    const Record first = recordAt(line, __builtin_ctzll(left), isWrite);
    Bytes alike = 0;
    unsigned changes[2], changeCount = 0, lastRank = first.rank;
    FOR_EACH_BIT(byte, left & cellStarts) {
      const Record record = recordAt(line, byte, isWrite);
      if (record.time != first.time || record.site != first.site) continue;
      alike |= UINT64_C(1) << byte;
      if (record.rank != lastRank && changeCount < 2) changes[changeCount++] = byte;
      lastRank = record.rank;
    }
    Trace trace = traceOf(block->run, 0, first, block->number);
    if (changeCount > 0) {
      const unsigned period = changeCount == 2 ? changes[1] - changes[0] : LINE_BYTES;
      trace.period = period - 1;
      trace.phase = (period - changes[0] % period) % period;
      trace.stride = recordAt(line, changes[0], isWrite).rank - first.rank;
      trace.record.rank += first.rank - rankAt(&trace, __builtin_ctzll(left));
    }
    FOR_EACH_BIT(byte, alike) {
      if (rankAt(&trace, byte) == recordAt(line, byte, isWrite).rank &&
          rankAt(&trace, byte + width - 1) == rankAt(&trace, byte))
        trace.bytes |= bytesFrom(byte, width);
    }
    left &= ~trace.bytes;
    traceExactly(block, line, &trace);
  }
}

// Of a warp's threads that did the same, the first few and the last stand for all.
static void traceSharers(const BlockCheck* block, const OpenLine* line, unsigned byte) {
  for (const Sharer* sharer = line->cells[byte >> line->cellShift].sharers; sharer; sharer = sharer->next) {
    const bool isSpent = block->run->extraTraces == MOST_EXTRA_TRACES;
    if (isSpent && !(sharer->record.use & USE_IS_STRONG)) continue;
    unsigned traced = 0;
    FOR_EACH_BIT(lane, sharer->lanes) {
      if (++traced > (isSpent ? 1 : LANES_TRACED - 1) && (isSpent || sharer->lanes >> lane > 1)) continue;
      Trace trace = traceOf(block->run, bytesFrom(byte, 1 << line->cellShift), sharer->record, block->number);
      trace.record.rank += lane;
      traceExactly(block, line, &trace);
    }
  }
}

// The line must be locked. Its cells' other accesses came after their write, so that goes first.
void traceInterval(const BlockCheck* block, const OpenLine* line) {
  if (line->cellShift == NO_CELLS) return;
  traceCells(block, line, line->write, true);
  traceCells(block, line, line->read, false);
  FOR_EACH_BIT(byte, line->listed & UINT64_MAX / bytesFrom(0, 1 << line->cellShift)) traceSharers(block, line, byte);
}
