// What a run has found.
#include <stdlib.h>

#include "check.h"

Party partyOf(const HiptsThread* thread, uint32_t site) { return (Party){site, blockOf(thread)->index, thread->rank}; }

static void append(Run* run, Finding finding) {
  Packet* packet = forbidEscape(run->worker);
  if (!run->findings) run->findings = malloc(MOST_FINDINGS * sizeof(Finding));
  if (run->findings) {
    run->findings[run->findingCount++] = finding;
    run->useCount += finding.kind == ORDERED_USE;
  } else {
    failPacket(run->packet, NO_MEMORY);
  }
  restoreEscape(run->worker, packet);
}

static bool isRepeat(const Finding* known, const Finding* finding) {
  if (known->kind != finding->kind || known->party.site != finding->party.site ||
      known->other.site != finding->other.site)
    return false;
  if (finding->kind == STREAM_RACE) return known->other.block == finding->other.block;
  return finding->kind != RACE || !((known->detail ^ finding->detail) & IN_STEP);
}

// Keeps the first of each kind at each pair of sites, and counts the rest.
void report(Run* run, Finding finding, const Object* object) {
  if (run->trial) {
    if (run->worker->running) giveUpTrial(run);
    run->packet->failure = ABORTED;
    return;
  }
  describeObject(&finding, object);
  for (Finding* known = run->findings; known < run->findings + run->findingCount; known++) {
    if (!isRepeat(known, &finding)) continue;
    // Two commands race once, and the lowest address is the same whichever ran first.
    if (finding.kind != STREAM_RACE)
      known->count++;
    else if (finding.address < known->address)
      *known = finding;
    return;
  }
  if (run->findingCount - run->useCount < MOST_FINDINGS / 2) append(run, finding);
}

// Keeps one use of each object: that at the lowest site, which does not depend on the order of the blocks.
static void addUse(Run* run, const Finding* use) {
  for (Finding* known = run->findings; known < run->findings + run->findingCount; known++) {
    if (known->kind != ORDERED_USE || known->objectBegin != use->objectBegin) continue;
    if (use->party.site < known->party.site) known->party = use->party;
    return;
  }
  if (run->useCount < MOST_FINDINGS / 2) append(run, *use);
}

// Called at least once for each object that a site uses.
void noteUse(Run* run, Object* object, uint32_t site, Use use) {
  if (object->watch) {
    Packet* packet = forbidEscape(run->worker);
    watchObject(object, run);
    restoreEscape(run->worker, packet);
  }
  if (!object->isStreamOrdered) return;
  Finding finding = {ORDERED_USE, 1, {site, run->origin, use}, .address = object->begin};
  describeObject(&finding, object);
  addUse(run, &finding);
}

void notePassedTrial(Run* run, uint64_t nanoseconds, bool ranVectorCode) {
  append(run, (Finding){PASSED_TRIAL, 1, .bytes = nanoseconds, .detail = ranVectorCode});
}

void mergeUses(Run* run, const Run* part) {
  for (uint32_t i = 0; i < part->findingCount; i++) addUse(run, &part->findings[i]);
}
