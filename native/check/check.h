// The checker's shadow runtime. It is built together with native/workers into a second pool, which has one worker, so
// that a run can be repeated exactly. A launch whose blocks leave each other alone also uses the other cores: see
// trials.c.
//
// Memory is followed in lines of 64 bytes, so that any set of a line's bytes is one word with a bit for each. A running
// block keeps exact records for the lines that it has opened (lines.c, races.c). What outlasts a barrier, a block or a
// launch is kept in a compact form, as the traces of a line (traces.c).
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
  BLOCK_SCOPE = 1 << 15,      // It is atomic only among the threads of its block.
  OBSERVES = 1 << 16,         // The thread may decide what to do next by the value that it reads.
  COMMUTES = 1 << 17,  // It is an atomic update that leaves the same value in any order, and whose result is unused.
  IS_GUESS = 1 << 18,  // It is a read whose value an atomic operation on the same place goes on to verify.
  PARTLY_ORDERED = 1 << 19,  // Its kernel can order some of a block's threads without the rest.
};
static inline uint32_t siteOf(Tag tag) { return tag >> 32; }

typedef struct Access {
  HiptsThread* thread;
  uintptr_t address;
  uint64_t bytes;
  Tag tag;
} Access;

// All that decides whether two accesses conflict. "Strong" is the memory model's word for atomic or volatile.
typedef enum {
  PLAIN_READ = 0,
  PLAIN_WRITE = 1,
  STRONG_READ = 2,
  STRONG_WRITE = 3,
  BASIC_USES = 4,
  USE_WRITES = 1,
  USE_IS_STRONG = 2,
  USE_IS_NARROW = 4,  // Strong only within its block.
  USE_IS_WEAK = 8,    // Volatile, in shared memory that no loop waits on: it conflicts with all but strong accesses.
  USE_POLLS = 16,
} Use;

// An access that later ones may race with. The time is the block's.
typedef struct Record {
  uint64_t time : 29, use : 5, site : 20, rank : 10;
} Record;

enum { LINE_SHIFT = 6, LINE_BYTES = 1 << LINE_SHIFT };
typedef uint64_t Bytes;  // A set of a line's bytes.
static inline Bytes bytesFrom(uint64_t first, uint64_t count) { return UINT64_MAX >> (LINE_BYTES - count) << first; }

// Accesses of one kind to some bytes of a line, by one command.
typedef struct Trace {
  Bytes bytes;
  struct Trace* next;
  Record record;
  uint32_t block;  // Blocks are numbered across commands.
  uint32_t tick, origin;
  // The thread that used a byte has the rank `record.rank + stride * ((byte + phase) / (period + 1))`, modulo 1,024.
  uint32_t chain : 10, stride : 10, period : 6, phase : 6;
  int32_t threads[];  // Only in a table, which names the thread of each cell: see tables.c.
} Trace;

// What is known of one line of an object.
typedef struct Line {
  Bytes written;
  Trace* traces;
  struct Saved* saved;  // Valid during the trial `savedIn`.
  uint32_t savedIn;
  atomic_bool isLocked;
} Line;

// Where commands stand in the order that streams and events give them: see src/checker/causality.ts. Chain 0 is for
// commands that are not judged.
enum { MOST_CHAINS = 1024 };
typedef struct Clock {
  uint32_t chainCount;
  const uint32_t* ticks;
} Clock;

// The devices that one thread has opened share this.
typedef struct Timeline {
  uint32_t owners;
  uint32_t started[MOST_CHAINS];  // The latest tick that has begun to run.
  uint32_t excused[MOST_CHAINS];  // Commands up to here come before all that follow, whatever their clocks say.
} Timeline;

// Whose objects they are: one open device.
typedef struct Owner {
  Link link, objects;
  Client* client;
  Timeline* timeline;
} Owner;

typedef enum { DEVICE, PINNED, MANAGED, REGISTERED, RUNTIME, HEAP, VARIABLE, SHARED, LOCAL, NOTHING } ObjectKind;

typedef struct Object {
  Link link;
  ObjectKind kind;
  uintptr_t begin;  // Where kernels believe it is.
  uint64_t size;
  uint8_t* data;  // Where it is. Null once it has been released.
  Line* lines;    // From the one that holds `begin`. A variable's are part of its module's.
  // For what device code declares, allocates or frees: the module, and the site in the lower half.
  uint64_t origin, freedBy;
  _Atomic uint64_t freedAt;  // Launches with this serial or a later one must not use it.
  bool isStreamOrdered;      // It is allocated and freed in a stream's order, so each command's use of it is reported.
  struct Watch* watch;       // For memory that the host can use too: see guards.c.
  struct Object* parts;      // Its variables, by address.
  uint32_t partCount;
  uint32_t firstSlot, slotCount;
} Object;

// Hidden memory is not where kernels believe it is. Only there, and in shared memory, are all writes seen.
static inline bool isHidden(ObjectKind kind) { return kind == DEVICE || kind == HEAP; }
static inline Line* lineAt(const Object* object, uintptr_t address) {
  return object->lines + ((address >> LINE_SHIFT) - (object->begin >> LINE_SHIFT));
}
static inline bool holds(const Object* object, uintptr_t address, uint64_t bytes) {
  return bytes <= object->size && address - object->begin <= object->size - bytes;
}

typedef struct Variable {
  uint32_t offset, size, site;
} Variable;

// Memory that is taken piece by piece, and given back all at once.
typedef struct Arena {
  struct Chunk *first, *current;
  size_t usedInChunk, taken;
} Arena;

// The same access by several threads of one warp. The record has the rank of the warp's first thread.
typedef struct Sharer {
  Record record;
  uint64_t lanes;
  struct Sharer* next;
} Sharer;

// Neighbouring bytes that have only been used together. The open line says which of the fields are valid.
typedef struct Cell {
  Record write, read;
  Sharer* sharers;  // Further reads, and all strong accesses.
} Cell;

// The lines that have been used since a block's last barrier, and the memory of their cells.
typedef struct Interval {
  struct OpenLine* lines;
  Arena arena;
} Interval;

enum { NO_CELLS = 7 };
typedef struct OpenLine {
  Line* home;  // Null in shared memory.
  Cell* cells;
  uint32_t cellShift;  // NO_CELLS until the line is used in this interval.
  // By basic use. A trial keeps only the lowest site, which does not depend on the order of the blocks. Otherwise 0.
  uint32_t lowestSite[BASIC_USES];
  bool needsSaving;
  Bytes
      settledReads;  // Reading these again tells nothing new: `ended`, or `crowded` where only barriers order threads.
  Bytes written;
  Bytes slowToRead, slowToWrite;  // A plain access to these needs more than a look at its cell.
  // What has happened in this interval. Two threads or more have read the `crowded` bytes, and have updated the
  // `contended` ones.
  Bytes write, read, crowded, contended, strongRead, strongWrite, listed;
  struct OpenLine *nextInBucket, *nextInInterval, *nextInBlock, *nextOpen;
  // By basic use. In a trial, what the block did in earlier intervals. Otherwise, what traces it may conflict with.
  Bytes earlier[BASIC_USES];
  Bytes ended[BASIC_USES];  // In a trial, what this thread's earlier blocks did since the line was opened.
  Object* object;
  uintptr_t address;
} OpenLine;

// The object that a site's base last belonged to.
typedef struct Guess {
  uintptr_t base, begin;
  uint64_t safeOffsets;  // A plain access at an offset below this lies inside the object.
  intptr_t distanceToData;
  uintptr_t lineZero;  // Where the Line of address 0 would be, or in shared memory its OpenLine.
  OpenLine* lastLine;  // It may have been closed since. Null in shared memory.
  Object* object;      // Null when there is no guess.

} Guess;

// One thread's state, for the block that it is running.
enum { GUESSES = 128, BUCKET_BITS = 12 };
typedef struct Cache {
  OpenLine* buckets[1 << BUCKET_BITS];
  OpenLine *open, *usedByBlock;
  uint32_t openCount, reuses, endedBlocks;  // Since the lines were last closed.
  Interval interval;
  Arena lineArena;
  struct Saved* saved;
  Arena savedArena;
} Cache;

// A set of facts, each of which says that some threads' accesses before some time are known to be over. Null is empty.
typedef struct Facts Facts;
typedef enum { TO_BLOCK, TO_DEVICE, SCOPES } Scope;

typedef struct Knowledge {
  Facts* known;
  Facts* released[SCOPES];  // What was known at the last fence, and goes with each atomic write after it.
} Knowledge;

typedef struct ThreadCheck {
  Knowledge knowledge;
  uint32_t invalidAccesses, fenceTime;
} ThreadCheck;

enum { NO_SYNC_POINT = INT32_MAX, SYNC_POINT_FIELD_BITS = 21 };
typedef struct Run Run;
typedef struct BlockCheck {
  Guess guesses[GUESSES];
  Cache* cache;
  Run* run;
  uint32_t time, barrierTime;
  uint32_t warpTimes[32];  // When all the lanes of each warp were last ordered.
  uint32_t warpShift;
  bool isTrial;
  struct BlockCheck *nextMade, *nextSpare;
  uint32_t number, index, unshuffledIndex[3], threadCount;
  Knowledge knowledge;                   // What its threads have in common since the last barrier.
  Knowledge atBarriers[NAMED_BARRIERS];  // What the warps that have come to each named barrier know.
  bool threadsKnowMore;                  // False only if none of them knows anything beyond that.
  bool hasSeveralSyncSites;              // Since that barrier.
  uint32_t syncSite, barrierSite;        // The last since then, and that barrier itself.
  uint64_t random;
  uint8_t warpOrder[32];
  Object shared;
  OpenLine* sharedLines;
  Interval sharedInterval;
  // While the block runs vector code: one that stands in for each thread in turn, each warp's last synchronisation
  // point, and the warps that are at a barrier.
  Lane standIn;
  uint64_t warpSyncPoints[32];
  uint32_t arrivedWarps;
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
  STREAM_RACE,
  ORDERED_USE,   // No fault: the command has used an object that is allocated in a stream's order.
  PASSED_TRIAL,  // No fault, and always the last. It took `bytes` nanoseconds, and `detail` is 1 if it ran vector code.
} FindingKind;

// In the findings about whole commands, `block` is the command's origin and `rank` is the use.
typedef struct Party {
  uint64_t site, block, rank;
} Party;

// The low half of a race's detail. The high half is the site of the last barrier that the block had passed.
enum {
  IN_STEP = 1,      // A warp that ran in lock step would have ordered the two accesses.
  AFTER_FENCE = 2,  // The thread has passed a fence since the earlier access.
  SCOPE_TOO_SMALL = 4,
};

typedef struct Finding {
  uint64_t kind, count;
  Party party, other;
  uint64_t address, bytes;
  uint64_t detail;  // The alignment that was needed, a warp operation's mask, or the other command's tick.
  uint64_t objectKind, objectBegin, objectSize, origin, freedBy;
} Finding;

// A run keeps up to half of its findings for faults, and half for uses.
enum { MOST_FINDINGS = 512, MOST_RESIDENTS = 256, MOST_CARRIED_LINES = 64 };

// One launch, copy or fill.
struct Run {
  HiptsKernel kernel;
  const HiptsKernel* vectorKernel;  // For the trial alone, if there is one: see warps.c.
  Owner* owner;
  uint64_t serial, module, seed;
  Clock clock;
  uint32_t chain, tick, origin;
  Variable* variables;  // Those in shared memory. The last is the dynamic part.
  uint32_t variableCount;

  uint32_t trial;                   // Its number, if this is one thread's part of a trial.
  bool isDone;                      // A trial has run all of its blocks.
  uint64_t firstBlock, blockCount;  // Both 0 until it starts.
  uint64_t frameBytes;              // Of each thread.
  Worker* worker;
  Packet* packet;
  Cache* cache;
  Object gridScratch;
  Line gridScratchLine;
  BlockCheck *made, *spares;
  Arena arena;
  Facts *allFacts, *spareFacts;
  uint64_t joinSteps;  // What is left of the budget for joining facts.
  void* signals;       // A tree, as tsearch keeps it: what has been released through each address.
  uint32_t extraTraces;
  bool hasWaited;  // If it was for the host, that may have written to any page that it shares.
  // Which bytes were written, of the source of the copy that is being checked, unless all were.
  bool isCarrying;
  Bytes* carried;
  uint8_t* blockOrder;
  Finding* findings;
  uint32_t findingCount, useCount;
};

static inline Lane* laneOf(const HiptsThread* thread) { return (Lane*)thread; }
static inline BlockCheck* blockOf(const HiptsThread* thread) { return laneOf(thread)->check; }
static inline ThreadCheck* checkOf(const HiptsThread* thread) { return &blockOf(thread)->threads[thread->rank]; }
// Undoes `forbidEscape`, in code that also runs when no packet does.
static inline void restoreEscape(Worker* worker, Packet* packet) {
  if (packet) allowEscape(worker, packet);
}

// arenas.c
INLINE void* takeFrom(Arena* arena, size_t bytes, Worker* worker);  // With any contents.
void rewindArena(Arena* arena);                                     // Keeps the memory for reuse.
void freeArena(Arena* arena);

// objects.c
void* reserve(size_t bytes);  // Zeroed, with a word to spare after it. Null when there is none.
void unreserve(void* memory, size_t bytes);
Object* createObject(Owner* owner, ObjectKind kind, uint64_t size);
void releaseObject(Object* object);  // Only on the worker.
bool divideObject(Object* object, ObjectKind kind, const Variable* variables, uint32_t count, uint64_t module);
Object* objectNear(uintptr_t address);  // The one in whose part of the address space it lies.
Object* partAt(Object* whole, uintptr_t address);
Object* registeredObjectAt(uintptr_t address);
void describeObject(Finding* finding, const Object* object);
// No object is released between these two.
void holdObjects(void);
void letObjectsGo(void);

// runs.c
void* reserveFor(Run* run, size_t bytes);  // Zeroed, and kept until the run is over.
void startRun(Run* run, Worker* worker, Packet* packet, Cache* cache);
BlockCheck* startBlock(Resident* resident, uint32_t threads);
void clearRun(Run* run);

// findings.c
Party partyOf(const HiptsThread* thread, uint32_t site);
void report(Run* run, Finding finding, const Object* object);  // In a trial, this ends the trial.
void noteUse(Run* run, Object* object, uint32_t site, Use use);
void notePassedTrial(Run* run, uint64_t nanoseconds, bool ranVectorCode);
void mergeUses(Run* run, const Run* part);

// access.c
void* checkAccess(HiptsThread* thread, uintptr_t address, uint64_t bytes, Tag tag, uint64_t value, uintptr_t base,
                  uint64_t local);
Object* objectAt(BlockCheck* block, uintptr_t address);
void* checkInObject(HiptsThread* thread, uintptr_t address, Tag tag, uint64_t value, Object* object, uint64_t bytes);

// plain.c
INLINE Guess* guessAt(BlockCheck* block, Tag tag);
INLINE bool isRightGuess(const Guess* guess, uintptr_t base, uintptr_t address, uint64_t bytes);
INLINE bool isNeedlessUpdate(BlockCheck* block, const Guess* guess, uintptr_t address, uint64_t bytes, Tag tag);
void makeGuess(BlockCheck* block, Tag tag, uintptr_t base, Object* object);
void dropGuesses(BlockCheck* block);  // Whenever an address may have come to mean another object, or none.

INLINE OpenLine* readyLine(BlockCheck* block, Guess* guess, uintptr_t address, uintptr_t base, unsigned shift);
INLINE bool recordAtOnce(const HiptsThread* thread, OpenLine* line, unsigned offset, unsigned shift, Tag tag,
                         bool writes);

// heap.c
void* checkedMalloc(HiptsThread* thread, uint64_t bytes, void* heap, uint32_t site);
void checkedFree(HiptsThread* thread, uintptr_t address, void* heap, uint32_t site);

// lines.c
INLINE OpenLine* findOpenLine(Cache* cache, const Line* home);
INLINE OpenLine* openLine(BlockCheck* block, Object* object, uintptr_t address);
INLINE void fitCells(BlockCheck* block, OpenLine* line, unsigned shift);
INLINE Interval* intervalOf(BlockCheck* block, const OpenLine* line);
INLINE void updateSlowBytes(const BlockCheck* block, OpenLine* line);
void saveLine(BlockCheck* block, OpenLine* line);
void endInterval(BlockCheck* block);
void closeLines(Run* run, const BlockCheck* running);
void leaveLines(BlockCheck* block);  // As the block ends.
INLINE void noteSite(OpenLine* line, Use use, Tag tag);
void abandonLines(Cache* cache);  // After a failure, at any point.
void restoreSavedLines(const Cache* cache);
void dropSavedLines(Cache* cache);
INLINE void lockLine(Line* line);
INLINE void unlockLine(Line* line);
void setWritten(Line* line, Bytes bytes, Bytes written);

// races.c
INLINE Use useOf(Tag tag, const Object* object);
INLINE bool conflicts(Use a, Use b, bool inOneBlock);
INLINE bool recordIfOrdered(const HiptsThread* thread, OpenLine* line, unsigned offset, unsigned shift, Tag tag,
                            bool writes);
INLINE void checkForRaces(const Access* access, const Object* object, OpenLine* line, Bytes bytes, Use use);

// traces.c
INLINE bool isOwnTrace(const Run* run, const Trace* trace);
INLINE bool comesBefore(const Timeline* timeline, Clock clock, uint32_t chain, uint32_t tick);
void traceSummary(Run* run, Object* object, uintptr_t address, Bytes bytes, Use use, uint32_t site);  // Line locked.
void traceInterval(const BlockCheck* block, const OpenLine* line);
void excuseAllStarted(Timeline* timeline);
void freeTraces(Line* line);

// tables.c
INLINE bool isTable(const Trace* trace);
INLINE uint32_t rankAt(const Trace* trace, unsigned byte);
INLINE uint32_t blockAt(const Trace* trace, unsigned byte);
bool joinTable(const Run* run, Line* line, const Trace* now);  // Line locked. Returns whether `now` went into one.

// trials.c
_Noreturn void giveUpTrial(Run* run);

// warps.c
HiptsStatus runVectorBlock(HiptsBlock* block);

// guards.c
bool prepareWatch(Object* object, bool isWritten);
void watchObject(Object* object, const Run* run);
bool isUntouched(const Object* object, uintptr_t address);
void unwatchObject(Object* object);
INLINE void notePageUse(const Object* object, uintptr_t address, const Trace* trace);
void liftGuards(void);

// facts.c.
uint64_t threadKey(uint32_t block, uint32_t rank);
uint64_t warpKey(uint32_t block, uint32_t warp);
uint64_t blockKey(uint32_t block);
uint32_t timeKnown(const Facts* facts, uint64_t key);
void learn(Run* run, Facts** facts, Facts* more);
void learnFact(Run* run, Facts** facts, uint64_t key, uint32_t time);
void forget(Run* run, Facts** facts);

// order.c
void noteFence(HiptsThread* thread, Scope scope);
void noteSignal(HiptsThread* thread, const Object* object, uintptr_t address, Tag tag);
void orderBlock(BlockCheck* block, uint32_t threads);
void orderLanes(BlockCheck* block, uint32_t firstRank, uint64_t lanes, bool isWholeWarp);
void forgetAll(Run* run, Knowledge* knowledge);
static inline bool knowsAnything(const Knowledge* knowledge) {
  return knowledge->known || knowledge->released[TO_BLOCK] || knowledge->released[TO_DEVICE];
}

// sync_points.c
void noteSyncPoint(HiptsThread* thread, uint64_t syncPoint);
