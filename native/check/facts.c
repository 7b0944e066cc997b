// Vector clocks for millions of threads, as binary tries that never change and so share nearly all of their nodes.
// Passing a clock on costs nothing, and joining two costs as much as they differ.
//
// Where many threads take many locks, each comes to know of a different large set of the others, and the joins would
// take quadratic time. So a launch has a budget of steps. Once that is spent, each join gives all the facts that there
// are, which can hide a race but never invents one.
#include "check.h"

enum { FREE_STEPS = 1 << 23, STEPS_FOR_EACH_JOIN = 40 };

struct Facts {
  uint64_t key;  // Of a leaf, or of any leaf below.
  uint64_t bit;  // The highest in which the keys below differ; 0 in a leaf.
  uint32_t time, references;
  Facts* sides[2];
};

uint64_t threadKey(uint32_t block, uint32_t rank) { return (uint64_t)block << 11 | rank; }
uint64_t warpKey(uint32_t block, uint32_t warp) { return threadKey(block, 1024 + warp); }
uint64_t blockKey(uint32_t block) { return threadKey(block, 2047); }

uint32_t timeKnown(const Facts* facts, uint64_t key) {
  while (facts && facts->bit) facts = facts->sides[(key & facts->bit) != 0];
  return facts && facts->key == key ? facts->time : 0;
}

static Facts* retain(Facts* facts) {
  if (facts) facts->references++;
  return facts;
}

void forget(Run* run, Facts** holder) {
  Facts* facts = *holder;
  *holder = NULL;
  if (!facts || --facts->references > 0) return;
  forget(run, &facts->sides[0]);
  forget(run, &facts->sides[1]);
  facts->sides[0] = run->spareFacts;
  run->spareFacts = facts;
}

static Facts* makeNode(Run* run, Facts contents) {
  Facts* node = run->spareFacts;
  if (node) run->spareFacts = node->sides[0];
  if (!node) node = reserveFor(run, sizeof(Facts));
  *node = contents;
  return retain(node);
}

static bool hasSides(const Facts* node, const Facts* other) {
  return node->sides[0] == other->sides[0] && node->sides[1] == other->sides[1];
}

// Of two nodes that say the same, the lower is kept, so that equal sets come to share their nodes.
// The result is incomplete if `stepsLeft` ends at 0.
static Facts* unite(Run* run, Facts* a, Facts* b, uint64_t* stepsLeft) {
  if (!a || !b || a == b || !*stepsLeft) return retain(a ? a : b);
  if (a->bit < b->bit || (a->bit == b->bit && a > b)) return unite(run, b, a, stepsLeft);
  --*stepsLeft;

  Facts both = {.key = a->key, .bit = a->bit};
  const uint64_t differing = (a->key ^ b->key) & (a->bit ? -2 * a->bit : UINT64_MAX);
  if (differing) {
    both.bit = UINT64_C(1) << (63 - __builtin_clzll(differing));
    both.sides[(a->key & both.bit) != 0] = retain(a);
    both.sides[(b->key & both.bit) != 0] = retain(b);
    return makeNode(run, both);
  }
  if (!a->bit) return retain(a->time >= b->time ? a : b);

  for (int side = 0; side < 2; side++) {
    Facts* part = a->bit == b->bit ? b->sides[side] : ((b->key & a->bit) != 0) == side ? b : NULL;
    both.sides[side] = unite(run, a->sides[side], part, stepsLeft);
  }
  Facts* same = hasSides(a, &both) ? a : hasSides(b, &both) ? b : NULL;
  if (!same) return makeNode(run, both);
  forget(run, &both.sides[0]);
  forget(run, &both.sides[1]);
  return retain(same);
}

static void replace(Run* run, Facts** holder, Facts* facts) {
  forget(run, holder);
  *holder = facts;
}

void learn(Run* run, Facts** facts, Facts* more) {
  if (!more || more == *facts) return;
  if (run->joinSteps) run->joinSteps += STEPS_FOR_EACH_JOIN;
  replace(run, facts, unite(run, *facts, more, &run->joinSteps));
  if (!run->joinSteps) replace(run, facts, retain(run->allFacts));
}

void learnFact(Run* run, Facts** facts, uint64_t key, uint32_t time) {
  Facts* leaf = makeNode(run, (Facts){.key = key, .time = time});
  if (!run->allFacts) run->joinSteps = FREE_STEPS;
  replace(run, &run->allFacts, unite(run, run->allFacts, leaf, &(uint64_t){UINT64_MAX}));
  learn(run, facts, leaf);
  forget(run, &leaf);
}
