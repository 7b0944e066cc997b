// Checks a whole warp at a time, for a trial that runs vector code. src/simt/check/vector-trial.ts makes that code.
//
// Each lane's access is recorded as its thread's own would be, and neighbours in a line are recorded together. Threads
// take their turns in another order than in scalar code, but two accesses that nothing orders are a race in either.
// Whatever is in doubt makes the trial give up.
#include "check.h"

static BlockCheck* checkOfBlock(HiptsBlock* block) { return ((Resident*)block)->check; }

// The bytes of `count` cells from `offset` on whose read, or write, is not that of the threads from `rank` on in turn.
INLINE Bytes usedByOthers(const OpenLine* line, bool ofWrites, unsigned offset, unsigned shift, unsigned count,
                          uint32_t rank) {
  const Bytes recorded = (ofWrites ? line->write : line->read) & bytesFrom(offset, count << shift);
  if (!recorded) return 0;
  Bytes others = 0;
  for (unsigned i = 0; i < count; i++) {
    const unsigned byte = offset + (i << shift);
    const Cell* cell = &line->cells[byte >> shift];
    if (recorded >> byte & 1 && (ofWrites ? cell->write : cell->read).rank != rank + i)
      others |= bytesFrom(byte, 1 << shift);
  }
  return others;
}

// As `recordAtOnce`, for `count` threads from `rank` on that use one cell each, in order.
INLINE bool recordNeighbours(const BlockCheck* block, OpenLine* line, unsigned offset, unsigned shift, unsigned count,
                             uint32_t rank, Tag tag, bool writes) {
  const Bytes bytes = bytesFrom(offset, count << shift);
  if (!writes && !(bytes & ~line->settledReads)) return true;
  if (line->cellShift != shift) return false;
  if (bytes & (writes ? line->slowToWrite | line->crowded : line->slowToRead | ~line->written)) return false;
  if (usedByOthers(line, true, offset, shift, count, rank)) return false;
  const Bytes readByOthers = usedByOthers(line, false, offset, shift, count, rank);
  if (readByOthers && (writes || tag & PARTLY_ORDERED)) return false;
  // Where only barriers order threads, it no longer matters which reader a crowded cell names.
  line->crowded |= readByOthers;
  line->settledReads |= readByOthers & ~line->write;
  Record record = {block->time, writes, siteOf(tag), rank};
  for (Cell *cell = &line->cells[offset >> shift], *end = cell + count; cell < end; cell++, record.rank++)
    *(writes ? &cell->write : &cell->read) = record;
  line->read = writes ? line->read & ~bytes : line->read | bytes;
  if (writes) {
    line->write |= bytes;
    line->written |= bytes;
  }
  return true;
}

// Records the access of the stand-in's lane, and of as many of those that follow as can go with it. `lanes`,
// `addresses` and the result, which has the lanes that were recorded, all count from that lane.
INLINE uint64_t recordTogether(BlockCheck* block, OpenLine* line, const uintptr_t* addresses, uint64_t lanes, Tag tag,
                               unsigned shift, bool writes) {
  if (siteOf(tag) < line->lowestSite[writes]) return 0;
  const uintptr_t first = addresses[0];
  const unsigned offset = first % LINE_BYTES, available = lanes == UINT64_MAX ? 64 : __builtin_ctzll(~lanes);
  unsigned count = 1;
  if (addresses[1] == first) {
    if (writes || bytesFrom(offset, 1 << shift) & ~line->settledReads) return 0;
    while (count < available && addresses[count] == first) count++;
    return bytesFrom(0, count);
  }
  const unsigned room = least(available, (LINE_BYTES - offset) >> shift);
  while (count < room && addresses[count] == first + (count << shift)) count++;
  const bool isRecorded = holds(guessAt(block, tag)->object, first, count << shift) &&
                          recordNeighbours(block, line, offset, shift, count, block->standIn.thread.rank, tag, writes);
  return isRecorded ? bytesFrom(0, count) : 0;
}

// Each lane has `base`, unless there are `bases`. Only an access that is not plain needs its number of `bytes`. The
// result is the distance from each lane's address to the real bytes.
#define WARP_PARAMETERS                                                                                  \
  HiptsBlock *place, uint32_t warp, uint64_t lanes, Tag tag, const uintptr_t *addresses, uintptr_t base, \
      const uintptr_t *bases, uint64_t bytes
#define WARP_ARGUMENTS place, warp, lanes, tag, addresses, base, bases, bytes

// `checkOne` is null for an access that is not plain.
INLINE intptr_t checkLanes(WARP_PARAMETERS, typeof(checkRead0)* checkOne, unsigned shift, bool writes) {
  BlockCheck* block = checkOfBlock(place);
  HiptsThread* thread = &block->standIn.thread;
  Guess* guess = guessAt(block, tag);
  const uint32_t firstRank = warp << block->warpShift;
  intptr_t common = 0;
  for (const uint64_t all = lanes; lanes;) {
    const unsigned lane = __builtin_ctzll(lanes);
    const uintptr_t address = addresses[lane], own = bases ? bases[lane] : base;
    thread->rank = firstRank + lane;
    OpenLine* line = checkOne ? readyLine(block, guess, address, own, shift) : NULL;
    const bool mayHaveNeighbours = line && !bases && lanes >> lane & 2 && addresses[lane + 1] - address <= 1u << shift;
    const uint64_t together =
        mayHaveNeighbours ? recordTogether(block, line, addresses + lane, lanes >> lane, tag, shift, writes) : 0;
    intptr_t distance = guess->distanceToData;
    if (!together && !(line && recordAtOnce(thread, line, address % LINE_BYTES, shift, tag, writes))) {
      void* data =
          checkOne ? checkOne(thread, address, tag, 0, own) : checkAccess(thread, address, bytes, tag, 0, own, 0);
      distance = (uintptr_t)data - address;
      // A copy's source is checked for all lanes before its destination, so nothing can be carried between the two.
      if (!checkOne && block->run->isCarrying) giveUpTrial(block->run);
    }
    if (distance != common && lanes != all) giveUpTrial(block->run);
    common = distance;
    lanes &= (lanes - 1) & ~(together << lane);
  }
  return common;
}

static intptr_t checkWarpAccess(WARP_PARAMETERS) { return checkLanes(WARP_ARGUMENTS, NULL, 0, false); }

#define WARP_CHECKS(shift)                                                    \
  static intptr_t checkWarpRead##shift(WARP_PARAMETERS) {                     \
    return checkLanes(WARP_ARGUMENTS, checkReadPlainly##shift, shift, false); \
  }                                                                           \
  static intptr_t checkWarpWrite##shift(WARP_PARAMETERS) {                    \
    return checkLanes(WARP_ARGUMENTS, checkWritePlainly##shift, shift, true); \
  }
WARP_CHECKS(0);
WARP_CHECKS(1);
WARP_CHECKS(2);
WARP_CHECKS(3);
WARP_CHECKS(4);

// A warp tells of a synchronisation point, and then of the barrier or `__syncwarp` there, if it is one.
typedef enum { AT_SYNC_POINT, AT_BARRIER, AT_SYNC_WARP } WarpEvent;

// The barrier counts as passed once the last warp has come, since no thread does anything until it opens.
static void arriveWithWarp(BlockCheck* block, uint32_t warp) {
  const uint64_t* points = block->warpSyncPoints;
  const uint32_t earlier = block->arrivedWarps;
  if (earlier >> warp & 1 || (earlier && points[__builtin_ctz(earlier)] != points[warp])) giveUpTrial(block->run);
  block->arrivedWarps |= 1u << warp;
  if (block->arrivedWarps != bytesFrom(0, divideUp(block->threadCount, 1 << block->warpShift))) return;
  block->arrivedWarps = 0;
  orderBlock(block, block->threadCount);
}

static void checkWarpEvent(HiptsBlock* place, uint32_t warp, uint64_t lanes, WarpEvent event, uint64_t syncPoint) {
  BlockCheck* block = checkOfBlock(place);
  const uint32_t firstRank = warp << block->warpShift;
  if (lanes != bytesFrom(0, least(1 << block->warpShift, block->threadCount - firstRank))) giveUpTrial(block->run);
  if (event == AT_SYNC_POINT)
    block->warpSyncPoints[warp] = syncPoint;
  else if (event == AT_BARRIER)
    arriveWithWarp(block, warp);
  else if (((SyncPoint){block->warpSyncPoints[warp]}).site != 0)
    orderLanes(block, firstRank, lanes, true);
}

// In the order of src/simt/lower/common/abi.ts. The code uses none of the worker's own services.
static const struct {
  HiptsBlockServices unused;
  typeof(checkWarpEvent)* event;
  typeof(checkWarpAccess)* access[11];
} warpServices = {.event = checkWarpEvent,
                  {checkWarpAccess, checkWarpRead0, checkWarpWrite0, checkWarpRead1, checkWarpWrite1, checkWarpRead2,
                   checkWarpWrite2, checkWarpRead3, checkWarpWrite3, checkWarpRead4, checkWarpWrite4}};

// Takes the place of the vector code's own `runBlock`.
HiptsStatus runVectorBlock(HiptsBlock* place) {
  Resident* resident = (Resident*)place;
  BlockCheck* block = startBlock(resident, volume(place->launch->blockSize));
  Run* run = block->run;
  place->services = &warpServices.unused;
  place->stripEnd = place->index[0] + 1;
  block->standIn.check = block;
  // The locals of all threads lie somewhere in the frame.
  block->standIn.thread.frame = place->frame;
  run->frameBytes = divideUp(block->threadCount, run->kernel.warpSize) * run->kernel.frameBytesPerWarp;
  if (run->vectorKernel->runBlock(place) != HIPTS_BLOCK_DONE || block->arrivedWarps) giveUpTrial(run);
  onBlockEnd(resident);
  return HIPTS_BLOCK_DONE;
}
