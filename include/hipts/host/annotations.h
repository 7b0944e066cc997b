// NVTX's marks and ranges. They are for a profiler to hear, and with none attached they do nothing.
#pragma once

#include <stdint.h>

#define NVTX_NO_PUSH_POP_TRACKING (-2)
typedef uint64_t nvtxRangeId_t;

static inline void nvtxMarkA(const char* message) { (void)message; }
static inline int nvtxRangePushA(const char* message) { return (void)message, NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline nvtxRangeId_t nvtxRangeStartA(const char* message) { return (void)message, 0; }
static inline void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
