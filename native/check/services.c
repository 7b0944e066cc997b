// What a checked kernel asks of its worker, in the order of src/simt/lower/common/abi.ts.
#include "check.h"

static const struct {
  HiptsLaneServices lanes;
  typeof(checkAccess)* access;
  typeof(noteSyncPoint)* syncPoint;
  typeof(noteFence)* fence;
  typeof(checkedMalloc)* malloc;
  typeof(checkedFree)* free;
  typeof(checkRead0)* plain[10];
} checkServices = {{stopFibre, trapThread},
                   checkAccess,
                   noteSyncPoint,
                   noteFence,
                   checkedMalloc,
                   checkedFree,
                   {checkRead0, checkWrite0, checkRead1, checkWrite1, checkRead2, checkWrite2, checkRead3, checkWrite3,
                    checkRead4, checkWrite4}};
const HiptsLaneServices* const laneServices = &checkServices.lanes;
