// Ends a program whose host code has crashed, with a message that says how and where.
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process.h"

enum { MOST_FRAMES = 64, MOST_SHOWN_FRAMES = 8, HANDLER_STACK_BYTES = 128 << 10, REPORT_SECONDS = 10 };

static const char* symbolizer;
static pthread_t eventLoop;
static Dl_info programImage;
static uintptr_t guardBegin, guardEnd;

// Has llvm-symbolizer print the calls within the program. A stack that is beyond reading only loses that.
__attribute__((noinline)) static void printCalls(void) {
  void* frames[MOST_FRAMES];
  const int count = backtrace(frames, MOST_FRAMES);
  char offsets[MOST_SHOWN_FRAMES][24];
  const char* argv[MOST_SHOWN_FRAMES + 6] = {symbolizer, "--output-style=GNU", "-pf", "-e", programImage.dli_fname};
  int shown = 0;
  // Frames 0 to 2 are this function, the handler and the signal's return. Those after 3 are return addresses.
  for (int i = 3; i < count && shown < MOST_SHOWN_FRAMES; i++) {
    Dl_info image;
    if (!dladdr(frames[i], &image) || image.dli_fbase != programImage.dli_fbase) continue;
    snprintf(offsets[shown], sizeof *offsets, "%#tx", (char*)frames[i] - (char*)image.dli_fbase - (i > 3));
    argv[5 + shown] = offsets[shown];
    shown++;
  }
  pid_t child;
  dup2(STDERR_FILENO, STDOUT_FILENO);
  char* noVariables[] = {NULL};
  if (shown > 0 && posix_spawn(&child, symbolizer, NULL, NULL, (char**)argv, noVariables) == 0) waitpid(child, NULL, 0);
}

static void describe(char* text, size_t room, int number, const siginfo_t* info) {
  const uintptr_t address = (uintptr_t)info->si_addr;
  if (number == SIGSEGV && address >= guardBegin && address < guardEnd) {
    snprintf(text, room, "stack overflow");
  } else if ((number == SIGSEGV || number == SIGBUS) && info->si_code > 0 && info->si_code != SI_KERNEL) {
    snprintf(text, room, "%s at address 0x%zx", strsignal(number), address);
  } else {
    snprintf(text, room, "%s", strsignal(number));
  }
}

static void onCrash(int number, siginfo_t* info, void* context) {
  (void)context;
  static atomic_int first;
  static _Atomic pthread_t reporter;
  int none = 0;
  if (!atomic_compare_exchange_strong(&first, &none, number)) {
    while (!pthread_equal(reporter, pthread_self())) pause();
    _exit(128 + first);
  }
  reporter = pthread_self();
  // Memory may be in any state, so nothing below is sure to return.
  signal(SIGALRM, SIG_DFL);
  alarm(REPORT_SECONDS);
  if (ftrylockfile(stdout) == 0) fflush(stdout);

  char cause[96], message[256];
  describe(cause, sizeof cause, number, info);
  const bool isInRuntime = pthread_equal(pthread_self(), eventLoop);
  const char* what = isInRuntime
                         ? "The runtime crashed, perhaps on a bad pointer or on memory that the program overwrote"
                         : "The program crashed in host code";
  const int bytes = snprintf(message, sizeof message, "hipts: %s: %s\n", what, cause);
  if (write(STDERR_FILENO, message, bytes) > 0 && !isInRuntime) printCalls();
  _exit(128 + number);
}

// Called on the event loop's thread before a CPU device opens, whose own handler passes on what is not a kernel's.
void hipts_catch_crashes(const char* symbolizerPath) {
  symbolizer = strdup(symbolizerPath);
  eventLoop = pthread_self();
  const struct sigaction action = {.sa_sigaction = onCrash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
}

void watchProgram(void* entry, size_t guardBytes) {
  dladdr(entry, &programImage);
  sigaltstack(&(stack_t){.ss_sp = malloc(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES}, NULL);
  pthread_attr_t attributes;
  void* stack;
  size_t stackBytes;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &stack, &stackBytes);
  pthread_attr_destroy(&attributes);
  guardEnd = (uintptr_t)stack;
  guardBegin = guardEnd - guardBytes;
  // The first call loads the unwinder, which a handler could not do safely.
  backtrace(&stack, 1);
}
