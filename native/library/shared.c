// Creating and mapping the shared memory, and cleaning up after a server. Both the library and the server have this.
#include "shared.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// Just below where x86-64 Linux puts executables: V8 maps nothing there, and every sanitizer leaves it to the program.
#define USUAL_ADDRESS UINT64_C(0x550000000000)

static void* mapAt(void* address, int descriptor) {
  void* memory = mmap(address, SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) return NULL;
  madvise(memory, SHARED_BYTES, MADV_DONTFORK);
  madvise(memory, SHARED_BYTES, MADV_DONTDUMP);
  return memory;
}

Shared* createShared(int attempt, int* descriptor) {
  *descriptor = memfd_create("hipts", MFD_CLOEXEC);
  if (*descriptor < 0) return NULL;
  void* const wanted = (void*)(USUAL_ADDRESS + attempt * SHARED_BYTES);
  Shared* shared = ftruncate(*descriptor, SHARED_BYTES) == 0 ? mapAt(wanted, *descriptor) : NULL;
  if (!shared) {
    const int error = errno;
    close(*descriptor);
    errno = error;
    return NULL;
  }
  shared->address = shared;
  shared->serverCore = shared->callerCore = -1;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&shared->programLife, &attributes);
  pthread_mutex_init(&shared->serverLife, &attributes);
  return shared;
}

Shared* mapShared(int descriptor) {
  void* wanted;
  if (pread(descriptor, &wanted, sizeof wanted, offsetof(Shared, address)) != sizeof wanted) return NULL;
  Shared* shared = mapAt(wanted, descriptor);
  if (shared == wanted) return shared;
  if (shared) munmap(shared, SHARED_BYTES);
  return NULL;
}

static int removeEntry(const char* path, const struct stat* status, int kind, struct FTW* place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

void removeScratch(const Shared* shared) {
  const char* slash = strrchr(shared->scratchPrefix, '/');
  if (!slash) return;
  char path[PATH_MAX];
  const int folderBytes =
      snprintf(path, sizeof path, "%.*s", (int)(slash + 1 - shared->scratchPrefix), shared->scratchPrefix);
  DIR* folder = opendir(path);
  if (!folder) return;
  for (const struct dirent* entry; (entry = readdir(folder));) {
    if (strncmp(entry->d_name, slash + 1, strlen(slash + 1)) != 0) continue;
    snprintf(path + folderBytes, sizeof path - folderBytes, "%s", entry->d_name);
    nftw(path, removeEntry, 16, FTW_DEPTH | FTW_PHYS);
  }
  closedir(folder);
}
