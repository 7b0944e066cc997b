// Gets a worker out of a kernel that has crashed or must stop. Kernels hold no locks of the C library, so a jump will
// do.
#include <signal.h>

#include "pool.h"

// Ignored by default, by debuggers too, and little used.
#define INTERRUPT SIGURG

enum { SIGNAL_COUNT = 6, SIGNAL_STACK_BYTES = 128 << 10 };
static const int signals[SIGNAL_COUNT] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, INTERRUPT};
static struct sigaction previousActions[NSIG];
static pthread_key_t workerKey;

_Noreturn void escape(Worker* worker, Failure failure) {
  forbidEscape(worker);
  worker->failure = failure;
  siglongjmp(worker->escape, 1);
}

// A failure set after this check finds `running` set, and interrupts.
void allowEscape(Worker* worker, Packet* packet) {
  worker->running = packet;
  atomic_signal_fence(memory_order_seq_cst);
  if (packet->failure) escape(worker, ABORTED);
}

Packet* forbidEscape(Worker* worker) {
  Packet* packet = worker->running;
  atomic_store_explicit(&worker->running, NULL, memory_order_release);
  atomic_signal_fence(memory_order_seq_cst);
  return packet;
}

void interruptWorkers(const Packet* packet) {
  for (Worker* worker = pool.workers; worker < pool.workers + pool.workerCount; worker++) {
    if (worker->running == packet) pthread_kill(worker->thread, INTERRUPT);
  }
}

// V8 turns some of these signals into WebAssembly traps.
static void passOn(int number, siginfo_t* info, void* context) {
  const struct sigaction* previous = &previousActions[number];
  if (previous->sa_handler != SIG_DFL && previous->sa_handler != SIG_IGN) {
    previous->sa_flags& SA_SIGINFO ? previous->sa_sigaction(number, info, context) : previous->sa_handler(number);
  } else if (number != INTERRUPT) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

static Failure failureOf(const Worker* worker, int number) {
  if (number == SIGFPE) return ARITHMETIC;
  if (number == SIGILL || number == SIGTRAP) return TRAP;
  const uint64_t depth = (uintptr_t)worker->stackTop - worker->faultAddress;
  return depth < WORKER_STACK_BYTES + STACK_GUARD_BYTES ? STACK_OVERFLOW : BAD_ADDRESS;
}

static void onSignal(int number, siginfo_t* info, void* context) {
  Worker* worker = pthread_getspecific(workerKey);
  const Packet* packet = worker ? worker->running : NULL;
  if (worker && number == INTERRUPT) {
    if (packet && packet->failure) escape(worker, ABORTED);
  } else if (packet) {
    worker->faultAddress = (uintptr_t)info->si_addr;
    escape(worker, failureOf(worker, number));
  } else {
    passOn(number, info, context);
  }
}

void installFaultHandlers(void) {
  pthread_key_create(&workerKey, NULL);
  const struct sigaction action = {.sa_sigaction = onSignal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
  for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(signals[i], &action, &previousActions[signals[i]]);
}

// Called on the worker's own thread.
void catchFaultsOf(Worker* worker) {
  pthread_setspecific(workerKey, worker);
  sigaltstack(&(stack_t){.ss_sp = mapGuarded(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES}, NULL);
  sigset_t caught;
  sigemptyset(&caught);
  for (int i = 0; i < SIGNAL_COUNT; i++) sigaddset(&caught, signals[i]);
  pthread_sigmask(SIG_UNBLOCK, &caught, NULL);
}
