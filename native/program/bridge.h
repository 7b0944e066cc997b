// What the generated stubs and the two halves of the bridge share.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

// Runs a function of the table on the event loop, and blocks this thread alone until it has finished.
int callRuntime(int function, const void* arguments);

// As callRuntime, and a failure becomes the thread's last error.
int callAndRemember(int function, const void* arguments);

int currentDevice(void);

// Gives the places on this thread's stack if the program is checked, and returns how many.
enum { MOST_CALLERS = 16 };
int traceCallers(uintptr_t places[MOST_CALLERS]);

// The failure of a kernel, which every call reports until the device is reset.
int lastingError(void);

typedef struct StatusText {
  int status;
  const char *hipName, *cudaName, *driverName, *description;
} StatusText;

// Generated. Each list ends with a null `hipName`.
extern const StatusText runtimeStatuses[], compilerStatuses[];
extern const int endThreadFunction, nextCallbackFunction, hostFaultFunction;
