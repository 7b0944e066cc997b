// Checks that the threads at a barrier, and the lanes at a warp operation, are the right ones.
//
// A thread that has returned counts as having arrived, as on a GPU. One that went round and did more work does not.
#include "check.h"

// What generated code says of a synchronisation point: its site, the sites that show another thread to have gone round
// it, and whether it orders memory.
typedef union SyncPoint {
  uint64_t word;
  struct {
    uint64_t site : SYNC_POINT_FIELD_BITS,
                    firstSitePast : SYNC_POINT_FIELD_BITS,
                                    endSitePast : SYNC_POINT_FIELD_BITS,
                                                  orders : 1;
  };
} SyncPoint;

static SyncPoint lastSyncPoint(const Lane* lane) { return (SyncPoint){lane->syncPoint}; }
static uint32_t syncSiteOf(const Lane* lane) { return lastSyncPoint(lane).site; }

void noteSyncPoint(HiptsThread* thread, uint64_t syncPoint) {
  BlockCheck* block = blockOf(thread);
  laneOf(thread)->syncPoint = syncPoint;
  const uint32_t site = syncSiteOf(laneOf(thread));
  if (LIKELY(block->syncSite == site)) return;
  block->hasSeveralSyncSites |= block->syncSite != NO_SYNC_POINT;
  block->syncSite = site;
}

static bool wentRound(const Lane* absent, const Lane* present) {
  const SyncPoint syncPoint = lastSyncPoint(present);
  return absent->stop == HIPTS_ENDED && absent->lastSite >= syncPoint.firstSitePast &&
         absent->lastSite < syncPoint.endSitePast;
}

static void reportSyncPoint(FindingKind kind, const Lane* lane, const Lane* other) {
  Finding finding = {kind, 1, partyOf(&lane->thread, syncSiteOf(lane)), .detail = lane->thread.mask};
  if (other) {
    finding.other = partyOf(&other->thread, other->stop == HIPTS_ENDED ? other->lastSite : syncSiteOf(other));
  }
  report(blockOf(&lane->thread)->run, finding, NULL);
}

static bool isAtBarrier(const Lane* lane) { return lane->stop == HIPTS_AT_BARRIER || lane->stop == HIPTS_AT_COUNT; }

static void checkBarrier(const Lanes* block) {
  const Lane *first = block->lanes, *end = block->lanes + block->count;
  while (!isAtBarrier(first)) first++;
  for (const Lane* lane = block->lanes; lane < end; lane++) {
    if (lane->stop == HIPTS_ENDED ? !wentRound(lane, first) : syncSiteOf(lane) == syncSiteOf(first)) continue;
    return reportSyncPoint(lane->stop == HIPTS_ENDED ? SKIPPED_BARRIER : OTHER_BARRIER, first, lane);
  }
}

void onBarrier(const Lanes* lanes, bool anyHasEnded) {
  BlockCheck* block = blockOf(&lanes->lanes[0].thread);
  if (anyHasEnded || block->hasSeveralSyncSites) checkBarrier(lanes);
  block->barrierSite = block->syncSite;
  block->syncSite = NO_SYNC_POINT;
  block->hasSeveralSyncSites = false;
  orderBlock(block, lanes->count);
}

static void checkExchange(const Lane* warp, uint64_t group) {
  const Lane* first = &warp[__builtin_ctzll(group)];
  const uint64_t absent = first->thread.mask & lanesOfWarp(warp) & ~group;
  FOR_EACH_BIT(i, absent) {
    if (wentRound(&warp[i], first)) return reportSyncPoint(SKIPPED_EXCHANGE, first, &warp[i]);
  }
  FOR_EACH_BIT(i, group) {
    const Lane* lane = &warp[i];
    if (!(lane->thread.mask >> i & 1)) return reportSyncPoint(OUTSIDE_MASK, lane, NULL);
    if (lane->stop != first->stop) return reportSyncPoint(STUCK_EXCHANGE, first, lane);
    if (lane->stop == HIPTS_AT_SHUFFLE && lane->thread.source < 64 && absent >> lane->thread.source & 1) {
      return reportSyncPoint(ENDED_SOURCE, lane, &warp[lane->thread.source]);
    }
  }
}

void onExchange(const Lane* warp, uint64_t group) {
  // Site 0 is the hostcall channel's own: it must not hide a race by ordering the lanes that call the host.
  if (syncSiteOf(&warp[__builtin_ctzll(group)]) == 0) return;
  checkExchange(warp, group);
  // Votes and shuffles pass values between registers, and order no memory.
  if (!lastSyncPoint(&warp[__builtin_ctzll(group)]).orders) return;
  const uint64_t named = (warp[__builtin_ctzll(group)].thread.mask | group) & lanesOfWarp(warp);
  orderLanes(blockOf(&warp->thread), warp->thread.rank, named, named == lanesOfWarp(warp));
}

void onDeadlock(const Lanes* block) {
  for (const Lane* lane = block->lanes; lane < block->lanes + block->count; lane++) {
    if (lane->stop != HIPTS_AT_SHUFFLE && lane->stop != HIPTS_AT_BALLOT) continue;
    const Lane* warp = lane - lane->thread.rank % block->kernel->warpSize;
    FOR_EACH_BIT(i, lane->thread.mask & lanesOfWarp(warp)) {
      const bool isThere = !isAtBarrier(&warp[i]) && warp[i].thread.mask == lane->thread.mask;
      if (warp[i].stop != HIPTS_ENDED && !isThere) return reportSyncPoint(STUCK_EXCHANGE, lane, &warp[i]);
    }
  }
}
