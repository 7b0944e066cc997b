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
