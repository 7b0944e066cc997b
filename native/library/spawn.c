// Starts the server as a detached grandchild, so that the program never meets it in `wait` or in a SIGCHLD.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "core.h"

// The C library's `clone`, by a name that ThreadSanitizer does not take for a `fork`.
int __clone(int (*run)(void*), void* stack, int flags, void* argument, ...);

typedef struct Spawn {
  const char* argv[6];
  char** environment;
  int memory, ready;
  int error;
} Spawn;

// They are meant for the program, and would load its code, a debugger or certificates into the server.
static bool isKeptFromServer(const char* variable) {
  static const char* const names[] = {
      "LD_PRELOAD=", "LD_AUDIT=", "NODE_OPTIONS=", "NODE_CHANNEL_FD=", "NODE_V8_COVERAGE=", "NODE_EXTRA_CA_CERTS="};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (strncmp(variable, names[i], strlen(names[i])) == 0) return true;
  }
  return false;
}

static char** serverEnvironment(void) {
  size_t count = 0;
  while (environ && environ[count]) count++;
  char **variables = calloc(count + 1, sizeof(char*)), **next = variables;
  for (size_t i = 0; variables && i < count; i++) {
    if (!isKeptFromServer(environ[i])) *next++ = environ[i];
  }
  return variables;
}

// The server gets standard error, for its own crashes, and nothing else of the program's. System calls are made
// directly, because sanitizers would take these descriptors for the program's.
static void arrangeDescriptors(const Spawn* spawn) {
  const int memory = syscall(SYS_fcntl, spawn->memory, F_DUPFD, READY_DESCRIPTOR + 1);
  const int ready = syscall(SYS_fcntl, spawn->ready, F_DUPFD, READY_DESCRIPTOR + 1);
  syscall(SYS_dup3, memory, MEMORY_DESCRIPTOR, 0);
  syscall(SYS_dup3, ready, READY_DESCRIPTOR, 0);
  // Node opens /dev/null in the place of a standard stream that is closed.
  syscall(SYS_close, STDIN_FILENO);
  syscall(SYS_close, STDOUT_FILENO);
  if (syscall(SYS_close_range, READY_DESCRIPTOR + 1, ~0u, 0) == 0) return;
  // Linux has that call since 5.9.
  for (long each = sysconf(_SC_OPEN_MAX) - 1; each > READY_DESCRIPTOR; each--) syscall(SYS_close, each);
}

// Runs in a child that shares the program's memory, while the thread that made it is suspended.
static int spawnFromChild(void* argument) {
  Spawn* spawn = argument;
  arrangeDescriptors(spawn);
  posix_spawnattr_t attributes;
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  // In a session of its own, it gets no signal from the terminal.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t server;
  spawn->error = posix_spawn(&server, spawn->argv[0], NULL, &attributes, (char**)spawn->argv, spawn->environment);
  return 0;
}

int spawnServer(int memoryDescriptor, const char* libraryFolder) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return errno;
  Spawn spawn = {
      {nodePath, serverPath, "--serve", libraryFolder, buildDigest}, serverEnvironment(), memoryDescriptor, ends[1], 0};
  _Alignas(16) char stack[64 << 10];
  // With no signal among the flags, its end sends none, and only a wait with __WCLONE sees it.
  const pid_t child = __clone(spawnFromChild, stack + sizeof stack, CLONE_VM | CLONE_VFORK, &spawn);
  if (child < 0)
    spawn.error = errno;
  else
    waitpid(child, NULL, __WCLONE);
  free(spawn.environment);
  close(ends[1]);
  char byte;
  while (read(ends[0], &byte, 1) < 0 && errno == EINTR) continue;
  close(ends[0]);
  return spawn.error;
}
