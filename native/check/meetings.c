// Checks that the threads at a barrier, and the lanes at a warp operation, are the right ones.
//
// A thread that has returned counts as having arrived, as on a GPU. One that went round and did more work does not.
#include "check.h"

void noteMeeting(HiptsThread* thread, uint32_t site, uint32_t firstSitePast, uint32_t endSitePast) {
  ThreadCheck* check = checkOf(thread);
  check->meetingSite = site;
  check->firstSitePast = firstSitePast;
  check->endSitePast = endSitePast;
}

static uint32_t meetingOf(const Lane* lane) { return checkOf(&lane->thread)->meetingSite; }

static bool wentRound(const Lane* absent, const Lane* present) {
  const ThreadCheck* meeting = checkOf(&present->thread);
  const uint32_t lastSite = checkOf(&absent->thread)->lastSite;
  return absent->state == ENDED && lastSite >= meeting->firstSitePast && lastSite < meeting->endSitePast;
}

static void reportMeeting(FindingKind kind, const Lane* lane, const Lane* other) {
  Finding finding = {kind, 1, partyOf(&lane->thread, meetingOf(lane)), .detail = lane->mask};
  if (other) {
    finding.other =
        partyOf(&other->thread, other->state == ENDED ? checkOf(&other->thread)->lastSite : meetingOf(other));
  }
  report(blockOf(&lane->thread)->run, finding, NULL);
}

void onBarrier(const Lanes* block) {
  const Lane *first = block->lanes, *end = block->lanes + block->count;
  while (first->state != AT_BARRIER) first++;
  for (const Lane* lane = block->lanes; lane < end; lane++) {
    if (lane->state == ENDED ? !wentRound(lane, first) : meetingOf(lane) == meetingOf(first)) continue;
    reportMeeting(lane->state == ENDED ? SKIPPED_BARRIER : OTHER_BARRIER, first, lane);
    break;
  }
  orderBlock(blockOf(&first->thread), block->count);
}

static uint64_t lanesOfWarp(const Lane* warp) {
  const uint32_t width = least(warp->block->kernel->warpSize, warp->block->count - warp->thread.rank);
  return UINT64_MAX >> (64 - width);
}

static void checkExchange(const Lane* warp, uint64_t group) {
  const Lane* first = &warp[__builtin_ctzll(group)];
  const uint64_t absent = first->mask & lanesOfWarp(warp) & ~group;
  FOR_EACH_BIT(i, absent) {
    if (wentRound(&warp[i], first)) return reportMeeting(SKIPPED_EXCHANGE, first, &warp[i]);
  }
  FOR_EACH_BIT(i, group) {
    const Lane* lane = &warp[i];
    if (!(lane->mask >> i & 1)) return reportMeeting(OUTSIDE_MASK, lane, NULL);
    if (lane->state != first->state) return reportMeeting(STUCK_EXCHANGE, first, lane);
    if (lane->state == AT_SHUFFLE && lane->source < 64 && absent >> lane->source & 1) {
      return reportMeeting(ENDED_SOURCE, lane, &warp[lane->source]);
    }
  }
}

void onExchange(const Lane* warp, uint64_t group) {
  // Site 0 is the hostcall channel's own: it must not hide a race by ordering the lanes that call the host.
  if (meetingOf(&warp[__builtin_ctzll(group)]) == 0) return;
  checkExchange(warp, group);
  const uint64_t named = (warp[__builtin_ctzll(group)].mask | group) & lanesOfWarp(warp);
  orderLanes(blockOf(&warp->thread), warp->thread.rank, named, named == lanesOfWarp(warp));
}

void onDeadlock(const Lanes* block) {
  for (const Lane* lane = block->lanes; lane < block->lanes + block->count; lane++) {
    if (lane->state != AT_SHUFFLE && lane->state != AT_BALLOT) continue;
    const Lane* warp = lane - lane->thread.rank % block->kernel->warpSize;
    FOR_EACH_BIT(i, lane->mask & lanesOfWarp(warp)) {
      const bool isThere = warp[i].state != AT_BARRIER && warp[i].mask == lane->mask;
      if (warp[i].state != ENDED && !isThere) return reportMeeting(STUCK_EXCHANGE, lane, &warp[i]);
    }
  }
}
