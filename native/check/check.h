// The checker's shadow runtime. It is built together with native/workers into a second pool, which has one worker: so a
// run can be repeated exactly, and only the table of objects is shared with other threads.
//
// src/simt/check/marks.ts and src/checker/shadow.ts give the same constants and layouts.
#pragma once

#include "../workers/lanes.h"

// The library is built as one unit, so these work across its files.
#define INLINE __attribute__((always_inline)) static inline
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define COLD __attribute__((cold, noinline))

// What generated code says of an access. Its site is in the upper 32 bits.
typedef uint64_t Tag;
enum {
  ALIGNMENT_BITS = 15,  // The logarithm of the alignment that the access needs.
  WRITES = 1 << 4,
  ATOMIC = 1 << 5,
  VOLATILE = 1 << 6,
  POLLS = 1 << 7,       // A loop repeats it until another thread has written.
  IS_COPY = 1 << 8,     // It reads a struct or an array to copy it, in which some bytes may never have been written.
  CARRIES = 1 << 9,     // Both ends of the copy are checked, the source first.
  BLIND = 1 << 10,      // It is a plain write, or what it reads need not have been written.
  BY_WORDS = 1 << 11,   // It may touch the rest of an object's last word.
  NAMED = 1 << 12,      // Its base is a variable's own address, and not one that was loaded.
  HAS_VALUE = 1 << 13,  // It stores one number, which comes with it.
  CHANGES_NOTHING = 1 << 14,  // That number is there already.
};
static inline uint32_t siteOf(Tag tag) { return tag >> 32; }

typedef enum { DEVICE, PINNED, MANAGED, REGISTERED, RUNTIME, HEAP, VARIABLE, SHARED, LOCAL, NOTHING } ObjectKind;

// An access that later ones may race with.
typedef enum { PLAIN, WEAK, STRONG } Strength;
typedef struct Record {
  uint32_t block;  // Blocks are numbered across launches.
  uint32_t time;   // The block's.
  uint32_t rank : 10, strength : 2, site : 20;
} Record;

// Whose objects they are: one open device.
typedef struct Owner {
  Link link, objects;
  Client* client;
} Owner;

typedef struct Object {
  Link link;
  ObjectKind kind;
  uintptr_t begin;  // Where kernels believe it is.
  uint64_t size;
  uint8_t* data;     // Where it is. Null once it has been released.
  uint8_t* written;  // For each byte, whether anything wrote it. Null if all count as written.
  // A write and two reads for each cell of 2^cellShift bytes.
  Record* records;
  unsigned cellShift;
  uint64_t cellCount;
  uint64_t recordsSince;
  // For what device code declares, allocates or frees: the module, and the site in the lower half.
  uint64_t origin, freedBy;
  _Atomic uint64_t freedAt;  // Launches with this serial or a later one must not use it.
  struct Object* parts;      // Its variables, by address.
  uint32_t partCount;
  uint32_t firstSlot, slotCount;
} Object;

typedef struct Variable {
  uint32_t offset, size, site;
} Variable;

// A set of facts, each of which says that some threads' accesses before some time are known to be over. Null is empty.
typedef struct Facts Facts;
typedef enum { TO_BLOCK, TO_DEVICE, SCOPES } Scope;

typedef struct Knowledge {
  Facts* known;
  Facts* released[SCOPES];  // What was known at the last fence, and goes with each atomic write after it.
} Knowledge;

typedef struct ThreadCheck {
  Knowledge knowledge;
  uint32_t lastSite;
  // The barrier or warp operation that it last came to, and the sites that show another thread to have gone round it.
  uint32_t meetingSite, firstSitePast, endSitePast;
  uint32_t invalidAccesses;
} ThreadCheck;

enum { NO_MEETING = INT32_MAX };
typedef struct Run Run;
typedef struct BlockCheck {
  struct BlockCheck *nextMade, *nextSpare;
  Run* run;
  uint32_t number, index, unshuffledIndex[3];
  uint32_t time, barrierTime;
  Knowledge knowledge;                   // What its threads have in common since the last barrier.
  Knowledge atBarriers[NAMED_BARRIERS];  // What the warps that have come to each named barrier know.
  bool threadsKnowMore;                  // False only if none of them knows anything beyond that.
  bool meetsInSeveralPlaces;             // Since that barrier.
  uint32_t meetingSite;                  // The last since then.
  uint64_t random;
  uint8_t warpOrder[32];
  Object shared;
  ThreadCheck threads[];
} BlockCheck;

typedef enum {
  OUT_OF_BOUNDS,
  MISALIGNED,
  USE_AFTER_FREE,
  BAD_FREE,
  DOUBLE_FREE,
  UNINITIALIZED,
  RACE,
  OTHER_BARRIER,
  SKIPPED_BARRIER,
  OUTSIDE_MASK,
  SKIPPED_EXCHANGE,
  ENDED_SOURCE,
  STUCK_EXCHANGE,
  LEAK,
} FindingKind;

typedef struct Party {
  uint64_t site, block, rank;
} Party;

typedef struct Finding {
  uint64_t kind, count;
  Party party, other;
  uint64_t address, bytes;
  uint64_t detail;  // The alignment that was needed, or a warp operation's mask.
  uint64_t objectKind, objectBegin, objectSize, origin, freedBy;
} Finding;

enum { MOST_FINDINGS = 256, MOST_RESIDENTS = 256 };

// One launch.
struct Run {
  HiptsKernel kernel;
  Owner* owner;
  uint64_t serial, module, seed;
  uint64_t firstBlock, blockCount;  // Both 0 until it starts.
  uint64_t frameBytes;              // Of each thread.
  Worker* worker;
  Object gridScratch;
  BlockCheck *made, *spares;
  struct Chunk* chunks;
  Facts* spareFacts;
  void* signals;           // A tree, as tsearch keeps it: what has been released through each address.
  const uint8_t* carried;  // Which bytes were written, of the source of the copy that is being checked.
  uint8_t blockOrder[MOST_RESIDENTS];
  Finding* findings;
  uint32_t findingCount, variableCount;
  Variable variables[];  // Those in shared memory. The last is the dynamic part.
};

static inline BlockCheck* blockOf(const HiptsThread* thread) { return ((Resident*)thread->block)->check; }
static inline ThreadCheck* checkOf(const HiptsThread* thread) { return &blockOf(thread)->threads[thread->rank]; }

// objects.c
void* reserve(size_t bytes);  // Zeroed, with a word to spare after it. Null when there is none.
void unreserve(void* memory, size_t bytes);
Object* createObject(Owner* owner, ObjectKind kind, uint64_t size);
void releaseObject(Object* object);  // Only on the worker.
void clearObject(Object* object);
bool divideObject(Object* object, ObjectKind kind, const Variable* variables, uint32_t count, uint64_t module);
Object* objectNear(uintptr_t address);  // The one in whose part of the address space it lies.
Object* partAt(Object* whole, uintptr_t address);
Object* registeredObjectAt(uintptr_t address);
void describeObject(Finding* finding, const Object* object);

// runs.c
void* reserveFor(Run* run, size_t bytes);  // Zeroed, and kept until the run is over.
Party partyOf(const HiptsThread* thread, uint32_t site);
void report(Run* run, Finding finding, const Object* object);

// access.c
void* checkAccess(HiptsThread* thread, uintptr_t address, uint64_t bytes, Tag tag, uint64_t value, uintptr_t base,
                  uint64_t local);
void dropGuesses(void);  // Whenever an address may have come to mean another object, or none.
void* checkedMalloc(HiptsThread* thread, uint64_t bytes, void* heap, uint32_t site);
void checkedFree(HiptsThread* thread, uintptr_t address, void* heap, uint32_t site);

// facts.c.
uint64_t threadKey(uint32_t block, uint32_t rank);
uint64_t warpKey(uint32_t block, uint32_t warp);
uint64_t blockKey(uint32_t block);
uint32_t timeKnown(const Facts* facts, uint64_t key);
void learn(Run* run, Facts** facts, Facts* more);
void learnFact(Run* run, Facts** facts, uint64_t key, uint32_t time);
void forget(Run* run, Facts** facts);

// races.c
INLINE bool recordIfOrdered(const HiptsThread* thread, const Object* object, uint64_t cell, Tag tag, bool writes);
INLINE bool hasRecordsFor(const Run* run, const Object* object);
INLINE void checkForRaces(HiptsThread* thread, Object* object, uint64_t offset, uint64_t bytes, Tag tag);
size_t recordBytes(const Object* object);

// order.c
void noteFence(HiptsThread* thread, Scope scope);
void noteSignal(HiptsThread* thread, const Object* object, uintptr_t address, Tag tag);
void orderBlock(BlockCheck* block, uint32_t threads);
void orderLanes(BlockCheck* block, uint32_t firstRank, uint64_t lanes, bool isWholeWarp);
void forgetAll(Run* run, Knowledge* knowledge);
static inline bool knowsAnything(const Knowledge* knowledge) {
  return knowledge->known || knowledge->released[TO_BLOCK] || knowledge->released[TO_DEVICE];
}

// meetings.c
void noteMeeting(HiptsThread* thread, uint32_t site, uint32_t firstSitePast, uint32_t endSitePast);
