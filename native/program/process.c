// Runs a program's `main` on a thread of Node's process, and makes that process behave as the program's own would.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process.h"

enum { MAIN_STACK_BYTES = 256 << 20, MAIN_GUARD_BYTES = 16 << 20, MOST_LATER_EXITS = 256 };
// Threads inherit their creator's name, which is how the program's are told from Node's.
static const char threadName[] = "hipts program";

typedef int Main(int, char**, char**);
typedef void Constructor(int, char**, char**);
typedef void Destructor(void);

static struct {
  const char* path;
  void* library;
  int argc;
  char** argv;
  pid_t process;
  int status;
  sem_t exited;
} program;

// Node keeps the C++ library's streams alive, so the program's end does not flush them.
static void flushStreams(void) {
  void (*flush)(void*) = dlsym(program.library, "_ZNSo5flushEv");
  const char* streams[] = {"_ZSt4cout", "_ZSt4clog"};
  for (int i = 0; flush && i < 2; i++) flush(dlsym(RTLD_DEFAULT, streams[i]) ?: dlsym(program.library, streams[i]));
}

// `exit` calls this after the program's own handlers. It never returns, as Node's would run beside its event loop.
static void onExit(int status, void* unused) {
  (void)unused;
  Destructor** first = dlsym(program.library, "hipts_destructors_begin");
  for (Destructor** each = dlsym(program.library, "hipts_destructors_end"); each != first;) (*--each)();
  flushStreams();
  if (getpid() != program.process) hipts_end_process(status);
  program.status = status;
  sem_post(&program.exited);
  for (;;) pause();
}

// Only the first of several threads that call `exit` gets as far as `onExit`. The others stop here.
static void onLaterExit(int status, void* unused) {
  (void)unused;
  if (getpid() != program.process) hipts_end_process(status);
  for (;;) pause();
}

static int countProgramThreads(void) {
  int count = 0;
  DIR* tasks = opendir("/proc/self/task");
  for (struct dirent* task; tasks && (task = readdir(tasks));) {
    char path[300], name[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
    const int file = open(path, O_RDONLY);
    count += read(file, name, sizeof name) > 0 && strncmp(name, threadName, strlen(threadName)) == 0;
    close(file);
  }
  if (tasks) closedir(tasks);
  return count;
}

// After `pthread_exit` in `main`, a process ends with its last thread.
static void outliveOtherThreads(void* unused) {
  (void)unused;
  while (countProgramThreads() > 1) usleep(10000);
  exit(0);
}

static void runConstructors(void) {
  Constructor** last = dlsym(program.library, "hipts_constructors_end");
  for (Constructor** each = dlsym(program.library, "hipts_constructors_begin"); each != last; each++) {
    (*each)(program.argc, program.argv, environ);
  }
}

static void* runProgram(void* unused) {
  pthread_setname_np(pthread_self(), threadName);
  maskSignal(SIG_UNBLOCK, SIGPIPE);
  program.library = dlopen(program.path, RTLD_NOW);
  if (!program.library) {
    fprintf(stderr, "hipts: Cannot load the program: %s\n", dlerror());
    hipts_end_process(EXIT_FAILURE);
  }
  Main* entry = dlsym(program.library, "main");
  watchProgram(entry, MAIN_GUARD_BYTES);
  for (int i = 0; i < MOST_LATER_EXITS; i++) on_exit(onLaterExit, NULL);
  on_exit(onExit, NULL);

  int status;
  pthread_cleanup_push(outliveOtherThreads, unused);
  runConstructors();
  status = entry(program.argc, program.argv, environ);
  pthread_cleanup_pop(0);
  exit(status);
}

// Undoes what Node did to the standard streams and the signals.
static void restoreDefaults(void) {
  for (int descriptor = 0; descriptor <= 2; descriptor++) {
    fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK);
    fcntl(descriptor, F_SETFD, 0);
  }
  static char buffer[BUFSIZ];
  setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
  // The event loop also writes to compilers, and learns from an error that one has gone.
  maskSignal(SIG_BLOCK, SIGPIPE);
  const int signals[] = {SIGINT, SIGTERM, SIGPIPE, SIGUSR1, SIGXFSZ};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) signal(signals[i], SIG_DFL);
}

// Called on the event loop's thread. Returns 0, or an error number.
int hipts_start_program(const char* path, int argc, const char** argv) {
  program.path = strdup(path);
  program.argc = argc;
  program.argv = calloc(argc + 1, sizeof(char*));
  for (int i = 0; i < argc; i++) program.argv[i] = strdup(argv[i]);
  program.process = getpid();
  program_invocation_name = program.argv[0];
  program_invocation_short_name = basename(program.argv[0]);
  sem_init(&program.exited, 0, 0);
  restoreDefaults();

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, MAIN_STACK_BYTES);
  pthread_attr_setguardsize(&attributes, MAIN_GUARD_BYTES);
  pthread_t thread;
  return pthread_create(&thread, &attributes, runProgram, NULL);
}

// Blocks until the program has called `exit` and its destructors have run, and returns its status.
int hipts_await_exit(void) {
  while (sem_wait(&program.exited) != 0) {
  }
  return program.status;
}

void hipts_write_output(const char* text, size_t bytes) {
  if ((fwrite(text, 1, bytes, stdout) == bytes && fflush(stdout) == 0) || errno != EPIPE) return;
  // The write raised the signal, which now does what it would have done to the program.
  maskSignal(SIG_UNBLOCK, SIGPIPE);
  maskSignal(SIG_BLOCK, SIGPIPE);
}

// Flushes as `exit` does: without the streams' locks, one of which a thread that waits for input holds.
_Noreturn void hipts_end_process(int status) {
  fcloseall();
  _exit(status);
}
