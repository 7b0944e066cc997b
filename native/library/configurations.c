// Holds what stands between `<<<` and `>>>`, from when clang's code pushes it until the kernel's stub pops it.
#include "core.h"

enum { INVALID_CONFIGURATION_STATUS = 9, MISSING_CONFIGURATION_STATUS = 52 };

typedef struct Dim3 {
  unsigned x, y, z;
} Dim3;

typedef struct Configuration {
  Dim3 grid, block;
  size_t sharedBytes;
  void* stream;
} Configuration;

// A launch's arguments are evaluated between its push and its pop, and may launch kernels themselves.
enum { MOST_NESTED_LAUNCHES = 16 };
static _Thread_local Configuration configurations[MOST_NESTED_LAUNCHES];
static _Thread_local int nestedLaunches;

EXPORT int __hipPushCallConfiguration(Dim3 grid, Dim3 block, size_t sharedBytes, void* stream) {
  if (nestedLaunches == MOST_NESTED_LAUNCHES) return hiptsRemember(INVALID_CONFIGURATION_STATUS);
  configurations[nestedLaunches++] = (Configuration){grid, block, sharedBytes, stream};
  return 0;
}

EXPORT int __hipPopCallConfiguration(Dim3* grid, Dim3* block, size_t* sharedBytes, void** stream) {
  const bool isConfigured = nestedLaunches > 0;
  const Configuration top = isConfigured ? configurations[--nestedLaunches] : (Configuration){0};
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return isConfigured ? 0 : hiptsRemember(MISSING_CONFIGURATION_STATUS);
}

static void refuseUnconfiguredCall(void) {
  static atomic_flag hasSaid;
  if (!atomic_flag_test_and_set(&hasSaid)) {
    say("A kernel was called through a pointer without <<<>>>, so it was not launched. On AMD's platform that crashes");
  }
  hiptsRemember(MISSING_CONFIGURATION_STATUS);
}

// Under nvcc, a kernel's address is that of its stub. A plain call through it finds no configuration, sets the last
// error and returns. clang compiles every file as HIP, where the address is that of a variable, so such a call faults
// as soon as it arrives there. The thread is then sent on to a function that does what nvcc's stub would have done.
bool recoverFromCallOfKernel(const siginfo_t* info, void* context) {
  uintptr_t* place = programCounterIn(context);
  if (info->si_signo != SIGSEGV || *place != (uintptr_t)info->si_addr || !isKernelAddress(info->si_addr)) return false;
  *place = (uintptr_t)refuseUnconfiguredCall;
  return true;
}

static void onEarlyFault(int number, siginfo_t* info, void* context) {
  if (recoverFromCallOfKernel(info, context)) return;
  signal(number, SIG_DFL);
  raise(number);
}

// The workers' handler does the same, but it comes only with the first work. Until then, this one takes the place of
// the default action. A handler of the program's own is left alone.
static void watchUnlessHandled(void) {
  struct sigaction action;
  sigaction(SIGSEGV, NULL, &action);
  if (action.sa_handler != SIG_DFL) return;
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = onEarlyFault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
}

void watchForCallsOfKernels(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watchUnlessHandled);
}
