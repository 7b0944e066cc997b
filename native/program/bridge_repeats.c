// Spares the two calls that programs make in tight loops their round trip, which needs a core that kernels could use.
//
// With its answer, the server may give a permit. For a query it means that the answer stands until any other call is
// made. For a launch it means that the same launch, with any arguments, will succeed again. When either stops being
// true, as when work ends or a stream is destroyed, the server withdraws all permits.
#include <hipts/host/generated_hip.h>
#include <stdlib.h>
#include <string.h>

#include "bridge.h"

typedef struct QueryPermit {
  int function, status;
  const void* subject;
  unsigned callsMade, withdrawals;
} QueryPermit;

typedef struct LaunchPermit {
  hipLaunchParams launch;
  int device;
  unsigned withdrawals;
  // The number of arguments, and the size of each.
  const int* sizes;
} LaunchPermit;

// A launch that waits now and then lets the server hold back a thread that is too far ahead.
enum { LAUNCH_PERMITS = 31, MAX_DETACHED_IN_A_ROW = 256 };

static _Thread_local QueryPermit queryPermit;
static _Thread_local LaunchPermit launchPermits[LAUNCH_PERMITS];
static _Thread_local int detachedInARow;

int callQuery(int function, const void* arguments) {
  const QueryPermit now = {function, 0, *(const void* const*)arguments, callsMade, withdrawals};
  const QueryPermit* had = &queryPermit;
  const bool isSame = had->function == function && had->subject == now.subject;
  if (isSame && had->callsMade == now.callsMade && had->withdrawals == now.withdrawals) return had->status;

  Call call = {.arguments = arguments, .function = function};
  makeCall(&call);
  if (call.permit) queryPermit = (QueryPermit){function, call.status, now.subject, now.callsMade + 1, now.withdrawals};
  return call.status;
}

static bool allows(const LaunchPermit* permit, const hipLaunchParams* launch) {
  const hipLaunchParams* had = &permit->launch;
  return permit->sizes && permit->withdrawals == withdrawals && permit->device == currentDevice() &&
         had->func == launch->func && had->stream == launch->stream && had->sharedMem == launch->sharedMem &&
         memcmp(&had->gridDim, &launch->gridDim, sizeof(dim3)) == 0 &&
         memcmp(&had->blockDim, &launch->blockDim, sizeof(dim3)) == 0;
}

// Returns false if the launch cannot be copied.
static bool postCopy(int function, const hipLaunchParams* launch, int count, const int* sizes) {
  struct {
    Call call;
    hipLaunchParams launch;
    void* addresses[];
  }* copy;
  size_t bytes = sizeof *copy + count * sizeof(void*);
  for (int index = 0; index < count; index++) {
    if (!launch->args || !launch->args[index]) return false;
    bytes += sizes[index];
  }
  copy = malloc(bytes);
  if (!copy) return false;
  copy->call = (Call){.arguments = &copy->launch, .function = function};
  copy->launch = *launch;
  copy->launch.args = copy->addresses;
  char* value = (char*)(copy->addresses + count);
  for (int index = 0; index < count; value += sizes[index++]) {
    copy->addresses[index] = memcpy(value, launch->args[index], sizes[index]);
  }
  postDetached(&copy->call);
  return true;
}

int callLaunch(int function, const void* arguments) {
  const hipLaunchParams* launch = arguments;
  LaunchPermit* permit = &launchPermits[((uintptr_t)launch->func ^ (uintptr_t)launch->stream) % LAUNCH_PERMITS];
  const bool mayDetach = detachedInARow++ < MAX_DETACHED_IN_A_ROW && allows(permit, launch);
  if (mayDetach && postCopy(function, launch, permit->sizes[0], permit->sizes + 1)) return hipSuccess;

  detachedInARow = 0;
  const unsigned withdrawalsBefore = withdrawals;
  Call call = {.arguments = arguments, .function = function};
  makeCall(&call);
  *permit = (LaunchPermit){*launch, currentDevice(), withdrawalsBefore, call.permit};
  return call.status;
}
