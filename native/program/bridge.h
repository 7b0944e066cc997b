// What the generated stubs and the hand-written functions share.
#pragma once

#include <stdatomic.h>

#include "../library/library.h"

#define remember hiptsRemember

typedef struct StatusText {
  int status;
  const char *hipName, *cudaName, *driverName, *description;
} StatusText;

// Generated. Each list ends with a null `hipName`.
extern const StatusText runtimeStatuses[], compilerStatuses[];
extern const int startDriverFunction;
