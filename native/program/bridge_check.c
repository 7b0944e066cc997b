// For a program that is checked: where each call comes from, and host code that touches device memory.
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <unwind.h>

#include "bridge.h"

static bool isChecked;
static pthread_t serverThread;
static struct sigaction onOtherFault;

typedef struct Trace {
  uintptr_t* places;
  int count;
} Trace;

// A return address may already belong to the next line, and the address of a fault does not.
static _Unwind_Reason_Code addFrame(struct _Unwind_Context* frame, void* argument) {
  Trace* trace = argument;
  int isExact;
  const uintptr_t place = _Unwind_GetIPInfo(frame, &isExact);
  if (place) trace->places[trace->count++] = place - !isExact;
  return trace->count < MOST_CALLERS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

int traceCallers(uintptr_t places[MOST_CALLERS]) {
  Trace trace = {places, 0};
  if (isChecked) _Unwind_Backtrace(addFrame, &trace);
  return trace.count;
}

// The runtime ends the process if the address is the device's.
static void onFault(int number, siginfo_t* info, void* context) {
  if (info->si_code > 0 && !pthread_equal(pthread_self(), serverThread)) {
    if (ftrylockfile(stdout) == 0) {
      fflush(stdout);
      funlockfile(stdout);
    }
    callRuntime(hostFaultFunction, &info->si_addr);
  }
  onOtherFault.sa_sigaction(number, info, context);
}

// Called on the event loop's thread, after hipts_catch_crashes and before a device opens.
EXPORT void hipts_bridge_start_checking(void) {
  isChecked = true;
  serverThread = pthread_self();
  const struct sigaction action = {.sa_sigaction = onFault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  sigaction(SIGSEGV, &action, &onOtherFault);
}
