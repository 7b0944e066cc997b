// Checks one access of a kernel against its object, serves the heap, and lets the pool's copies reach hidden memory.
#include <string.h>

#include "check.h"

// An access that is not allowed goes here, so that the kernel can go on and harms nothing.
static _Alignas(4096) uint8_t elsewhere[1 << 20];
// A thread that makes so many has lost its way, and may never end.
enum { MOST_INVALID_ACCESSES = 1 << 20 };

static bool holds(const Object* object, uintptr_t address, uint64_t bytes) {
  return bytes <= object->size && address - object->begin <= object->size - bytes;
}

static Object* objectAt(BlockCheck* block, uintptr_t address) {
  Run* run = block->run;
  if (address - block->shared.begin <= block->shared.size) return partAt(&block->shared, address);
  Object* object = objectNear(address);
  if (object) return partAt(object, address);
  if (holds(&run->gridScratch, address, 1)) return &run->gridScratch;
  Packet* packet = forbidEscape(run->worker);
  object = registeredObjectAt(address);
  allowEscape(run->worker, packet);
  return object;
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

static void* refuse(HiptsThread* thread, Finding finding, const Object* object) {
  Run* run = blockOf(thread)->run;
  report(run, finding, object);
  if (finding.bytes > sizeof elsewhere || ++checkOf(thread)->invalidAccesses > MOST_INVALID_ACCESSES) {
    escape(run->worker, BAD_ADDRESS);
  }
  return elsewhere;
}

// Returns whether the access reads what nothing wrote. Padding is why a copy may have some such bytes.
static bool updateWritten(Run* run, uint8_t* written, uint64_t bytes, Tag tag) {
  if (tag & IS_COPY && !(tag & WRITES)) {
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

// Returns where the access must go. `local` is 0, or for a base on the stack its size and, above that, its site.
void* checkAccess(HiptsThread* thread, uintptr_t address, uint64_t bytes, Tag tag, uintptr_t base, uint64_t local) {
  BlockCheck* block = blockOf(thread);
  Run* run = block->run;
  checkOf(thread)->lastSite = siteOf(tag);
  if (!(tag & WRITES)) run->carried = NULL;
  const bool isOnStack = (uintptr_t)run->worker->laneStackTop - base < WORKER_STACK_BYTES;
  if (bytes == 0 || (isOnStack && !local)) return (void*)address;

  Object onStack;
  Object* object = local ? &onStack : objectOf(block, address, bytes, tag, base);
  if (local) {
    onStack = (Object){.kind = LOCAL, .begin = base, .size = (uint32_t)local, .data = (uint8_t*)base};
    onStack.origin = run->module << 32 | local >> 32;
    onStack.freedAt = UINT64_MAX;
  }
  const uint64_t offset = object ? address - object->begin : 0;
  const uint64_t judged =
      object && tag & BY_WORDS && bytes <= 4 && holds(object, address, 1) ? least(bytes, object->size - offset) : bytes;
  const uint64_t alignment = UINT64_C(1) << (tag & ALIGNMENT_BITS);
#define FINDING(kind) ((Finding){kind, 1, partyOf(thread, siteOf(tag)), .address = address, bytes, alignment})
  if (object && object->freedAt <= run->serial) return refuse(thread, FINDING(USE_AFTER_FREE), object);
  if (!object || !holds(object, address, judged)) return refuse(thread, FINDING(OUT_OF_BOUNDS), object);
  // A variable may lie differently on a GPU, so it is given the benefit of the doubt.
  if (address % alignment && (offset % alignment || object->kind == REGISTERED)) {
    return refuse(thread, FINDING(MISALIGNED), object);
  }
  if (object->written && updateWritten(run, object->written + offset, judged, tag)) {
    report(run, FINDING(UNINITIALIZED), object);
  }
#undef FINDING
  if (object->kind != LOCAL && object->kind != RUNTIME) {
    if (tag & (ATOMIC | VOLATILE)) noteSignal(thread, object, address, tag);
    checkForRaces(thread, object, offset, judged, tag);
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
