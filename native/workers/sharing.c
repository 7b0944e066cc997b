// Moves private memory into a file, so that other processes can map it, while kernels and copies go on using it.
//
// The memory is made read-only, copied to the file, and replaced by a mapping of the file at the same address. A thread
// that writes to it meanwhile faults, waits in the handler until the move is over, and tries again.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "pool.h"

// Counts the starts and the ends of moves, so it is odd during one. The server asks for one move at a time.
static atomic_int moveCount;
// For each thread, the count at which it last tried an access again.
static pthread_key_t retriedAtKey;

static bool isZero(const char* memory, size_t bytes) {
  return memory[0] == 0 && memcmp(memory, memory + 1, bytes - 1) == 0;
}

// Zeros are left as holes, so that memory which has never been used still takes no room.
static bool copyToFile(int file, const char* memory, size_t bytes) {
  enum { PIECE_BYTES = 64 << 10 };
  for (size_t done = 0; done < bytes;) {
    const size_t piece = least(PIECE_BYTES, bytes - done);
    const ssize_t written = isZero(memory + done, piece) ? (ssize_t)piece : pwrite(file, memory + done, piece, done);
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) done += written;
  }
  return true;
}

// The range is whole pages, and the file is as long and all zeros. On failure the memory is as it was.
EXPORT bool hipts_move_to_file(void* memory, size_t bytes, int file) {
  if (moveCount == 0) pthread_key_create(&retriedAtKey, NULL);
  claimFaults();
  moveCount++;
  const bool isMoved = mprotect(memory, bytes, PROT_READ) == 0 && copyToFile(file, memory, bytes) &&
                       mmap(memory, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
  const int error = errno;
  if (!isMoved) mprotect(memory, bytes, PROT_READ | PROT_WRITE);
  moveCount++;
  wakeAll(&moveCount);
  errno = error;
  return isMoved;
}

// A move may have ended before its fault is handled, so each thread's first fault after any move is tried again.
bool awaitMove(const siginfo_t* info) {
  int count = moveCount;
  if (count == 0 || info->si_signo != SIGSEGV || info->si_code != SEGV_ACCERR) return false;
  if ((intptr_t)pthread_getspecific(retriedAtKey) == count) return false;
  const int error = errno;
  for (; count % 2 == 1; count = moveCount) sleepWhile(&moveCount, count, 0);
  pthread_setspecific(retriedAtKey, (void*)(intptr_t)count);
  errno = error;
  return true;
}
