// The kernels and variables that a program's files register as they are loaded, by the functions that clang calls.
//
// Registering needs no server. The server asks about an address when it first meets it, and has to be told only of
// managed variables and of code that has gone.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core.h"

// src/capi/hip/state/registry.ts has this layout too.
typedef struct Symbol {
  const void* address;  // What stands for it in host code.
  const char* name;
  const void* image;
  uint64_t unit;
  // Only of a managed variable.
  const void* initialValue;
  size_t bytes;
} Symbol;

typedef struct Entry {
  Symbol symbol;
  bool isKernel, isNews;
} Entry;

// One image of device code, and what has been registered with it.
typedef struct Unit {
  struct Unit* next;
  const void* image;
  uint64_t number;
  Entry* entries;
  size_t count, capacity;
  // Its file has been unloaded, or else the process is exiting, in which case later destructors may still launch its
  // kernels. So it stays until another is registered, since only then can its addresses come to mean something else.
  bool isRetired;
  bool isKnown;  // To the server.
} Unit;

atomic_bool hasRegistryNews;
atomic_uint unitsRegistered;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Unit *units, *dropped;  // The first is in the order of registration.

static void lockRegistry(void) { pthread_mutex_lock(&lock); }
static void unlockRegistry(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor)) static void guardRegistryInForks(void) {
  pthread_atfork(lockRegistry, unlockRegistry, unlockRegistry);
}

static void* granted(void* memory) {
  if (memory && memory != MAP_FAILED) return memory;
  say("There is no memory to register a program's device code");
  abort();
}

static void drop(Unit* unit) {
  free(unit->entries);
  if (!unit->isKnown) {
    free(unit);
    return;
  }
  unit->next = dropped;
  dropped = unit;
  hasRegistryNews = true;
}

// Files whose device code has been linked all register the same image.
EXPORT Unit* __hipRegisterFatBinary(const void* wrapper) {
  const struct {
    int magic, version;
    const void* image;
  }* fields = wrapper;
  lockRegistry();
  Unit **link = &units, *found = NULL;
  for (Unit* unit; (unit = *link);) {
    if (unit->isRetired) {
      *link = unit->next;
      drop(unit);
      continue;
    }
    if (unit->image == fields->image) found = unit;
    link = &unit->next;
  }
  if (!found) {
    found = *link = granted(malloc(sizeof(Unit)));
    *found = (Unit){.image = fields->image, .number = ++unitsRegistered};
  }
  unlockRegistry();
  return found;
}

EXPORT void __hipUnregisterFatBinary(const Unit* retired) {
  lockRegistry();
  for (Unit* unit = units; unit; unit = unit->next) unit->isRetired |= unit == retired;
  unlockRegistry();
}

static void add(Unit* unit, Entry entry) {
  entry.symbol.image = unit->image;
  entry.symbol.unit = unit->number;
  lockRegistry();
  if (unit->count == unit->capacity) {
    unit->capacity = 2 * unit->capacity + 8;
    unit->entries = granted(realloc(unit->entries, unit->capacity * sizeof(Entry)));
  }
  unit->entries[unit->count++] = entry;
  if (entry.isNews) hasRegistryNews = true;
  unlockRegistry();
}

// clang passes more arguments to these three than are needed here.
EXPORT void __hipRegisterFunction(Unit* unit, const void* address, const char* name) {
  watchForCallsOfKernels();
  add(unit, (Entry){{.address = address, .name = name}, .isKernel = true});
}

EXPORT void __hipRegisterVar(Unit* unit, const void* address, const char* name) {
  add(unit, (Entry){.symbol = {.address = address, .name = name}});
}

// Copies what is not zero already, so that the pages of a large array stay untouched.
static void* copyOfVariable(const char* value, size_t bytes) {
  char* copy = granted(mmap(NULL, bytes ?: 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (size_t byte = 0; byte < bytes; byte++) {
    if (value[byte]) copy[byte] = value[byte];
  }
  return copy;
}

// Host code and kernels both reach a managed variable through a pointer. An inline one is registered by several files.
EXPORT void __hipRegisterManagedVar(Unit* unit, void** pointer, const void* initialValue, const char* name,
                                    size_t bytes) {
  if (!*pointer) *pointer = copyOfVariable(initialValue, bytes);
  add(unit, (Entry){{*pointer, name, .initialValue = initialValue, .bytes = bytes}, .isNews = true});
}

static bool isMapped(const void* address) { return locateAddress((uintptr_t)address, NULL, 0) >= 0; }

const void* firstImage(void) {
  lockRegistry();
  const Unit* unit = units;
  while (unit && unit->isRetired && !isMapped(unit->image)) unit = unit->next;
  const void* image = unit ? unit->image : NULL;
  unlockRegistry();
  return image;
}

// Lists the images that can still be read, as far as there is room, and returns how many there are.
static size_t listImages(const void** images, size_t room) {
  size_t count = 0;
  lockRegistry();
  for (const Unit* unit = units; unit; unit = unit->next) {
    if (unit->isRetired && !isMapped(unit->image)) continue;
    if (count < room) images[count] = unit->image;
    count++;
  }
  unlockRegistry();
  return count;
}

// Of several files that have the same inline kernel or variable, the first counts.
static bool findSymbol(const void* address, bool isKernel, Symbol* result) {
  bool isFound = false, isRetired = false;
  lockRegistry();
  for (Unit* unit = units; unit && (!isFound || isRetired); unit = unit->next) {
    for (const Entry* entry = unit->entries; entry < unit->entries + unit->count; entry++) {
      if (entry->symbol.address != address || entry->isKernel != isKernel || (isFound && unit->isRetired)) continue;
      *result = entry->symbol;
      isFound = unit->isKnown = true;
      isRetired = unit->isRetired;
    }
  }
  unlockRegistry();
  return isFound && (!isRetired || isMapped(result->image));
}

bool isKernelAddress(const void* address) { return findSymbol(address, true, &(Symbol){0}); }

// Takes one piece of news, and returns the function that tells it, or -1 if there is none.
static int takeNews(Symbol* news) {
  if (dropped) {
    Unit* unit = dropped;
    dropped = unit->next;
    *news = (Symbol){.unit = unit->number};
    free(unit);
    return FORGET_UNIT;
  }
  for (Unit* unit = units; unit; unit = unit->next) {
    for (Entry* entry = unit->entries; entry < unit->entries + unit->count; entry++) {
      if (!entry->isNews) continue;
      entry->isNews = false;
      if (unit->isRetired && !isMapped(unit->image)) continue;
      unit->isKnown = true;
      *news = entry->symbol;
      return MANAGE_VARIABLE;
    }
  }
  hasRegistryNews = false;
  return -1;
}

// Other threads wait here until the server knows everything. The registry stays open to its questions meanwhile.
void tellRegistryNews(void) {
  static pthread_mutex_t telling = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_lock(&telling);
  for (int function = 0; function >= 0;) {
    Symbol news;
    lockRegistry();
    function = takeNews(&news);
    unlockRegistry();
    if (function >= 0) callServer(function, &news, sizeof news);
  }
  pthread_mutex_unlock(&telling);
}

// A managed variable starts with the value that the host's compiler gave it. Where the device's differs, as it does for
// the address of a device function, that is the right one, unless the host has written there since.
static void mendInitialValue(char* variable, const char* onHost, const char* onDevice, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(void*)) {
    const size_t length = bytes - at < sizeof(void*) ? bytes - at : sizeof(void*);
    if (memcmp(onHost + at, onDevice + at, length) != 0 && memcmp(onHost + at, variable + at, length) == 0) {
      memcpy(variable + at, onDevice + at, length);
    }
  }
}

const Service registryServices[] = {SERVICE(findSymbol), SERVICE(listImages), SERVICE(mendInitialValue), {0}};
