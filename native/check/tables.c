// Traces that name a thread for each cell of their line, as a gather needs.
//
// Where unrelated threads use neighbouring cells, no pattern describes them, and a trace for each would take a dozen
// times the cells' own size. A *table* holds those that differ only in their thread. Its `period` is the width of its
// cells less one, and each of its `threads` counts from the first thread of its `block`.
#include <stdlib.h>

#include "check.h"

enum { RANK_BITS = 10, RANKS = 1 << RANK_BITS, MOST_BLOCKS_APART = 1 << (30 - RANK_BITS) };

// No other trace has a phase without a stride.
INLINE bool isTable(const Trace* trace) { return !trace->stride && trace->phase; }

INLINE uint32_t rankAt(const Trace* trace, unsigned byte) {
  const unsigned width = trace->period + 1;
  if (isTable(trace)) return (uint32_t)trace->threads[byte / width] % RANKS;
  return (trace->record.rank + trace->stride * ((byte + trace->phase) / width)) % RANKS;
}

INLINE uint32_t blockAt(const Trace* trace, unsigned byte) {
  return trace->block + (isTable(trace) ? trace->threads[byte / (trace->period + 1)] >> RANK_BITS : 0);
}

// The width of the trace's cells if it is a table, or is one thread's use of one aligned cell. Otherwise 0.
static unsigned cellWidthOf(const Trace* trace) {
  if (isTable(trace)) return trace->period + 1;
  if (trace->stride || !trace->bytes) return 0;
  const unsigned first = __builtin_ctzll(trace->bytes), width = LINE_BYTES - __builtin_clzll(trace->bytes) - first;
  return !(width & (width - 1)) && first % width == 0 && trace->bytes == bytesFrom(first, width) ? width : 0;
}

static bool canShareTable(const Run* run, const Trace* trace, const Trace* now, unsigned width) {
  const Record a = trace->record, b = now->record;
  return a.site == b.site && a.use == b.use && a.time == b.time && isOwnTrace(run, trace) &&
         trace->block - now->block + MOST_BLOCKS_APART < 2 * MOST_BLOCKS_APART && cellWidthOf(trace) == width;
}

static bool enter(Trace* table, const Trace* single) {
  if (table->bytes & single->bytes) return false;
  table->bytes |= single->bytes;
  table->threads[__builtin_ctzll(single->bytes) / (table->period + 1)] =
      (int32_t)(single->block - table->block) * RANKS + (int32_t)single->record.rank;
  return true;
}

bool joinTable(const Run* run, Line* line, const Trace* now) {
  const unsigned width = cellWidthOf(now);
  if (!width) return false;
  const size_t tableBytes = sizeof(Trace) + LINE_BYTES / width * sizeof(int32_t);
  size_t bytesApart = 2 * sizeof(Trace);
  for (Trace* trace = line->traces; trace; trace = trace->next) {
    if (!canShareTable(run, trace, now, width)) continue;
    if (isTable(trace)) return enter(trace, now);
    bytesApart += sizeof(Trace);
  }
  Trace* table = bytesApart > most(tableBytes, 2 * sizeof(Trace)) ? malloc(tableBytes) : NULL;
  if (!table) return false;
  *table = *now;
  table->bytes = 0;
  table->period = width - 1;
  table->phase = 1;
  enter(table, now);
  for (Trace **link = &line->traces, *trace; (trace = *link);) {
    if (canShareTable(run, trace, now, width) && enter(table, trace)) {
      *link = trace->next;
      free(trace);
    } else {
      link = &trace->next;
    }
  }
  table->next = line->traces;
  line->traces = table;
  return true;
}
