// What the libraries that stand in for HIP's and CUDA's share. Each is one translation unit: its header, this file, the
// stubs and tables that src/capi/hip/stand-ins.ts generates, and last the hand-written file of its name.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "../library.h"

#define UNUSED __attribute__((unused))

// Exports a function under a second name.
#define ALIAS(name, function) EXPORT __typeof__(function) name __attribute__((alias(#function)))

// The statuses that all three APIs number alike.
enum { INVALID_VALUE = 1, NOT_FOUND = 500, NOT_SUPPORTED = 801 };

// In `statusTexts`, which ends with a null name. Of several rows for one status, the first counts.
typedef struct StatusText {
  int status;
  const char *name, *description;
} StatusText;

// In `forms`, which ends with a null symbol. `merged` takes the types of a file that uses both spellings.
typedef struct Form {
  const char* symbol;
  int since;
  bool isPerThread;
  void *function, *merged;
} Form;

// The flags with which a function is looked up, which choose what the null stream means to it.
enum { DEFAULT_STREAM, LEGACY_STREAM, PER_THREAD_STREAM };

// Each library defines this for the functions that it lacks. It tells the user, and returns the status.
UNUSED static int refuse(const char* function);

// Each library of a runtime API defines this. It makes a failure the thread's last error, and returns the status.
UNUSED static int remember(int status);

static inline const StatusText* findStatus(const StatusText* list, int status) {
  while (list->name && list->status != status) list++;
  return list;
}

static inline int giveText(const char** result, const char* text) {
  if (result) *result = text;
  return result && text ? 0 : INVALID_VALUE;
}

static inline int sayNotSupported(const char* function, const char* reason) {
  char line[400];
  snprintf(line, sizeof line, "%s: hipErrorNotSupported: %s", function, reason);
  hiptsSay(line);
  return NOT_SUPPORTED;
}

static const char notImplemented[] = "The CPU device does not implement this function";
static const char unknownStatus[] = "unrecognized error code";
static const char noExportTables[] =
    "This is an undocumented interface of NVIDIA's driver, which NVIDIA's own runtime needs. A program or library that "
    "has that runtime linked into it, such as CuPy, must be built again from source with hipts's nvcc";

// Any call of a runtime API counts as cuInit, even one that the thread could answer by itself. So the first of those
// makes a call that reaches the server.
static inline void startDriver(int (*countDevices)(int*)) {
  static _Atomic bool hasStarted;
  if (!hasStarted) hasStarted = countDevices(&(int){0}) == 0;
}
