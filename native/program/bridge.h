// What the generated stubs and the parts of the bridge share.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

typedef struct Call {
  // The server reads these six; see src/capi/bridge/channel.ts.
  const void* arguments;
  int function;
  int thread;
  const uintptr_t* callers;
  int callerCount;
  int isDetached;

  atomic_int state;
  int status;
  int device;
  // Set if the call may be repeated without waiting for the server; see bridge_repeats.c.
  const int* permit;
  struct Call* next;
} Call;

// Runs a function of the table on the event loop, and blocks this thread alone until it has finished.
int callRuntime(int function, const void* arguments);
void makeCall(Call* call);

// Does not wait. The call comes from malloc, and is freed once it has been served.
void postDetached(Call* call);

// How many calls have been made, on all threads, and how often the server has withdrawn its permits.
extern atomic_uint callsMade, withdrawals;

// As callRuntime, for the two kinds of function that have permits.
int callQuery(int function, const void* arguments);
int callLaunch(int function, const void* arguments);

// Makes a failure the thread's last error, and returns the status.
int remember(int status);

int currentDevice(void);

// Gives the places on this thread's stack if the program is checked, and returns how many.
enum { MOST_CALLERS = 16 };
int traceCallers(uintptr_t places[MOST_CALLERS]);

typedef struct StatusText {
  int status;
  const char *hipName, *cudaName, *driverName, *description;
} StatusText;

// Generated. Each list ends with a null `hipName`.
extern const StatusText runtimeStatuses[], compilerStatuses[];
extern const int endThreadFunction, nextCallbackFunction, hostFaultFunction, startDriverFunction;
