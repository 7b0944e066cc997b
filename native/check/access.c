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

INLINE Object* objectAt(BlockCheck* block, uintptr_t address) {
  Object* whole = address - block->shared.begin <= block->shared.size ? &block->shared : objectNear(address);
  if (!whole) return foreignObjectAt(block->run, address);
  return whole->partCount ? partAt(whole, address) : whole;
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
  if ((uintptr_t)run->worker->laneStackTop - base < WORKER_STACK_BYTES) return (void*)address;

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
