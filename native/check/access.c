// Checks one access of a kernel against its object, serves the heap, and lets the pool's copies reach hidden memory.
#include <string.h>

#include "check.h"

// An access that is not allowed goes here, so that the kernel can go on: it reads zeros, and harms nothing.
static _Alignas(4096) uint8_t elsewhere[1 << 20];
// A thread that makes so many has lost its way, and may never end.
enum { MOST_INVALID_ACCESSES = 1 << 20 };

static bool holds(const Object* object, uintptr_t address, uint64_t bytes) {
  return bytes <= object->size && address - object->begin <= object->size - bytes;
}

static Object* foreignObjectAt(Run* run, uintptr_t address) {
  if (holds(&run->gridScratch, address, 1)) return &run->gridScratch;
  Packet* packet = forbidEscape(run->worker);
  Object* object = registeredObjectAt(address);
  allowEscape(run->worker, packet);
  return object;
}

INLINE Object* ownObjectAt(BlockCheck* block, uintptr_t address) {
  Object* whole = address - block->shared.begin <= block->shared.size ? &block->shared : objectNear(address);
  return whole && whole->partCount ? partAt(whole, address) : whole;
}

static Object* objectAt(BlockCheck* block, uintptr_t address) {
  Object* own = ownObjectAt(block, address);
  return own ? own : foreignObjectAt(block->run, address);
}

// A pointer belongs to the object of its base. But a base that was loaded may lie outside its own object: just past
// its end, which is where the next variable begins, or anywhere before it, as when an array is indexed from 1.
static Object* objectOf(BlockCheck* block, uintptr_t address, uint64_t bytes, Tag tag, uintptr_t base) {
  Object* own = objectAt(block, base);
  if (own && (holds(own, address, bytes) || tag & NAMED)) return own;
  const bool hasNeighbours = own && (own->kind == VARIABLE || own->kind == SHARED || own->kind == REGISTERED);
  const bool isAtEdge = hasNeighbours && ((base == own->begin && address < base) || own->kind == REGISTERED);
  if (own && holds(own, base, 0) && !isAtEdge) return own;
  Object* other = objectAt(block, address);
  return other && (!own || holds(other, address, bytes)) ? other : own;
}

typedef struct Access {
  HiptsThread* thread;
  uintptr_t address;
  uint64_t bytes;
  Tag tag;
} Access;

static uint64_t alignmentOf(Tag tag) { return UINT64_C(1) << (tag & ALIGNMENT_BITS); }

COLD static void reportAccess(FindingKind kind, Access access, const Object* object) {
  const Party party = partyOf(access.thread, siteOf(access.tag));
  const Finding finding = {kind, 1, party, .address = access.address, access.bytes, alignmentOf(access.tag)};
  report(blockOf(access.thread)->run, finding, object);
}

COLD static void* refuse(FindingKind kind, Access access, const Object* object) {
  reportAccess(kind, access, object);
  if (access.bytes > sizeof elsewhere || ++checkOf(access.thread)->invalidAccesses > MOST_INVALID_ACCESSES) {
    escape(blockOf(access.thread)->run->worker, BAD_ADDRESS);
  }
  return memset(elsewhere, 0, access.bytes);
}

// Most accesses are to a few bytes that have been written, and then there is nothing to do.
static bool isWrittenWord(const uint8_t* written, uint64_t bytes) {
  uint64_t word;
  memcpy(&word, written, sizeof word);
  return bytes <= sizeof word && (word ^ 0x0101010101010101) << (64 - 8 * bytes) == 0;
}

// Returns whether the access reads what nothing wrote. Padding is why a copy may have some such bytes.
static bool updateWritten(Run* run, uint8_t* written, uint64_t bytes, Tag tag) {
  if (tag & IS_COPY) {
    const bool isUnwritten = !memchr(written, 1, bytes);
    if (tag & CARRIES && !isUnwritten) run->carried = written;
    return isUnwritten && !(tag & BLIND);
  }
  const bool isUnwritten = !(tag & BLIND) && memchr(written, 0, bytes);
  if (tag & CARRIES && run->carried) {
    memmove(written, run->carried, bytes);
  } else if (tag & WRITES) {
    memset(written, 1, bytes);
  }
  return isUnwritten;
}

static bool isThere(const uint8_t* data, uint64_t value, uint64_t bytes) {
  uint64_t differing = 0;
  for (uint64_t i = 0; i < bytes && !differing; i++) differing = data[i] ^ (uint8_t)(value >> 8 * i);
  return !differing;
}

// A variable may lie differently on a GPU, so it is enough that either its address or its offset is aligned.
static bool isMisaligned(uintptr_t address, uint64_t offset, Tag tag) {
  return (address & (alignmentOf(tag) - 1)) && (offset & (alignmentOf(tag) - 1));
}

static void* checkLocalAccess(Access access, uintptr_t base, uint64_t local) {
  const uint64_t size = (uint32_t)local, offset = access.address - base;
  const bool isInside = access.bytes <= size && offset <= size - access.bytes;
  if (isInside && !isMisaligned(access.address, offset, access.tag)) return (void*)access.address;
  const uint64_t origin = blockOf(access.thread)->run->module << 32 | local >> 32;
  const Object object = {.kind = LOCAL, .begin = base, .size = size, .origin = origin};
  return refuse(isInside ? MISALIGNED : OUT_OF_BOUNDS, access, &object);
}

static bool isInLocals(const Run* run, const HiptsThread* thread, uintptr_t address) {
  return (uintptr_t)run->worker->stackTop - address < WORKER_STACK_BYTES ||
         address - (uintptr_t)thread->frame < run->frameBytes;
}

// Returns where the access must go. `local` is 0, or for a base on the stack its size and, above that, its site.
void* checkAccess(HiptsThread* thread, uintptr_t address, uint64_t bytes, Tag tag, uint64_t value, uintptr_t base,
                  uint64_t local) {
  BlockCheck* block = blockOf(thread);
  Run* run = block->run;
  checkOf(thread)->lastSite = siteOf(tag);
  if (tag & IS_COPY) run->carried = NULL;
  if (bytes == 0) return (void*)address;
#define ACCESS ((Access){thread, address, bytes, tag})
  if (local) return checkLocalAccess(ACCESS, base, local);
  if (isInLocals(run, thread, base)) return (void*)address;

  Object* object = objectOf(block, address, bytes, tag, base);
  if (!object) return refuse(OUT_OF_BOUNDS, ACCESS, NULL);
  if (object->freedAt <= run->serial) return refuse(USE_AFTER_FREE, ACCESS, object);
  const uint64_t offset = address - object->begin;
  if (!holds(object, address, bytes)) {
    if (!(tag & BY_WORDS) || bytes > 4 || offset >= object->size) return refuse(OUT_OF_BOUNDS, ACCESS, object);
    bytes = object->size - offset;
  }
  if (isMisaligned(address, object->kind == REGISTERED ? address : offset, tag))
    return refuse(MISALIGNED, ACCESS, object);
  uint8_t* written = object->written ? object->written + offset : NULL;
  if (written && (tag & CARRIES || !isWrittenWord(written, bytes)) && updateWritten(run, written, bytes, tag)) {
    reportAccess(UNINITIALIZED, ACCESS, object);
  }
#undef ACCESS
  if (object->kind != RUNTIME) {
    if (tag & (ATOMIC | VOLATILE)) noteSignal(thread, object, address, tag);
    if (tag & HAS_VALUE && isThere(object->data + offset, value, bytes)) tag |= CHANGES_NOTHING;
    checkForRaces(thread, object, offset, bytes, tag);
  }
  return object->data + offset;
}

// The object that each site's base last belonged to. All are in use by the present run, and have records for it.
static struct Guess {
  uintptr_t base;
  const Object* object;
} guesses[64];

static struct Guess* guessAt(Tag tag) { return &guesses[siteOf(tag) % (sizeof guesses / sizeof *guesses)]; }

void dropGuesses(void) { memset(guesses, 0, sizeof guesses); }

// With few enough parameters that a jump can reach it.
__attribute__((noinline)) static void* checkAndGuess(HiptsThread* thread, uintptr_t address, Tag tag, uint64_t value,
                                                     uintptr_t base, uint64_t bytes) {
  void* place = checkAccess(thread, address, bytes, tag, value, base, 0);
  BlockCheck* block = blockOf(thread);
  const Object* object = ownObjectAt(block, base);
  if (object && object->freedAt > block->run->serial && hasRecordsFor(block->run, object)) {
    *guessAt(tag) = (struct Guess){base, object};
  }
  return place;
}

// As `checkAccess`, for a load or store of 2^shift bytes that is neither local, atomic, volatile nor part of a copy.
// Nearly every access is one of these, with nothing wrong. Whatever is in doubt goes the long way, unchanged.
INLINE void* checkPlainAccess(HiptsThread* thread, uintptr_t address, Tag tag, uint64_t value, uintptr_t base,
                              unsigned shift, bool writes) {
  static const uint8_t allWritten[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  const uint64_t bytes = 1 << shift;
  const Object* object = guessAt(tag)->object;
  if (LIKELY(guessAt(tag)->base == base && object && object->cellShift == shift)) {
    const uint64_t offset = address - object->begin;
    // Bits that make it misaligned go to the top.
    const uint64_t cell = __builtin_rotateright64(offset, shift);
    uint8_t* written = object->written;
    if (LIKELY(cell < object->size >> shift &&
               (writes || !written || memcmp(written + offset, allWritten, bytes) == 0) &&
               recordIfOrdered(thread, object, cell, tag, writes))) {
      if (writes && written) memcpy(written + offset, allWritten, bytes);
      checkOf(thread)->lastSite = siteOf(tag);
      return object->data + offset;
    }
  }
  return checkAndGuess(thread, address, tag, value, base, bytes);
}

#define PLAIN_CHECK(name, shift, writes)                                                                      \
  static void* name##shift(HiptsThread* thread, uintptr_t address, Tag tag, uint64_t value, uintptr_t base) { \
    return checkPlainAccess(thread, address, tag, value, base, shift, writes);                                \
  }
#define PLAIN_CHECKS(shift) PLAIN_CHECK(checkRead, shift, false) PLAIN_CHECK(checkWrite, shift, true)
PLAIN_CHECKS(0);
PLAIN_CHECKS(1);
PLAIN_CHECKS(2);
PLAIN_CHECKS(3);
PLAIN_CHECKS(4);

// As in include/hipts/hostcall/heap.h, of which only the limit is kept.
typedef struct Heap {
  void *granules, *bits;
  uint32_t *cursor, *used;
  uint32_t granuleCount;
} Heap;

static uint64_t granulesFor(uint64_t bytes) { return bytes / 16 + (bytes % 16 != 0) + 1; }

void* checkedMalloc(HiptsThread* thread, uint64_t bytes, void* variable, uint32_t site) {
  const Heap* heap = variable;
  Run* run = blockOf(thread)->run;
  if (*heap->used + granulesFor(bytes) > heap->granuleCount) return NULL;
  Packet* packet = forbidEscape(run->worker);
  Object* object = createObject(run->owner, HEAP, bytes);
  if (object) {
    object->origin = run->module << 32 | site;
    *heap->used += granulesFor(bytes);
  }
  allowEscape(run->worker, packet);
  return object ? (void*)object->begin : NULL;
}

void checkedFree(HiptsThread* thread, uintptr_t address, void* variable, uint32_t site) {
  if (!address) return;
  const Heap* heap = variable;
  Run* run = blockOf(thread)->run;
  Object* object = objectAt(blockOf(thread), address);
  const bool isBlock = object && object->kind == HEAP && object->begin == address;
  if (!isBlock || !object->data) {
    report(run, (Finding){isBlock ? DOUBLE_FREE : BAD_FREE, 1, partyOf(thread, site), .address = address}, object);
    return;
  }
  Packet* packet = forbidEscape(run->worker);
  *heap->used -= least(*heap->used, granulesFor(object->size));
  object->freedBy = run->module << 32 | site;
  releaseObject(object);
  allowEscape(run->worker, packet);
}

// What a checked kernel asks of its worker, in the order of src/simt/lower/common/abi.ts.
static const struct {
  HiptsLaneServices lanes;
  typeof(checkAccess)* access;
  typeof(noteMeeting)* meeting;
  typeof(noteFence)* fence;
  typeof(checkedMalloc)* malloc;
  typeof(checkedFree)* free;
  typeof(checkRead0)* plain[10];
} checkServices = {{stopFibre, trapThread},
                   checkAccess,
                   noteMeeting,
                   noteFence,
                   checkedMalloc,
                   checkedFree,
                   {checkRead0, checkWrite0, checkRead1, checkWrite1, checkRead2, checkWrite2, checkRead3, checkWrite3,
                    checkRead4, checkWrite4}};
const HiptsLaneServices* const laneServices = &checkServices.lanes;

// Makes `*address` where the bytes really are, and returns which of them were written.
static uint8_t* reveal(uint8_t** address, size_t bytes) {
  const Object* object = objectNear((uintptr_t)*address);
  if (!object || !object->written || !holds(object, (uintptr_t)*address, bytes)) return NULL;
  const uint64_t offset = (uintptr_t)*address - object->begin;
  *address = object->data + offset;
  return object->written + offset;
}

void onTransfer(uint8_t** to, uint8_t** from, size_t bytes) {
  uint8_t* target = reveal(to, bytes);
  const uint8_t* source = from ? reveal(from, bytes) : NULL;
  if (target && source) {
    memmove(target, source, bytes);
  } else if (target) {
    memset(target, 1, bytes);
  }
}

EXPORT uint8_t* hipts_check_reveal(uint8_t* address, size_t bytes) {
  onTransfer(&address, NULL, bytes);
  return address;
}
