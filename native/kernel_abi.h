// The contract between the CPU device's workers and the kernels that src/simt generates.
//
// A kernel is a shared library with no state of its own: globals, shared memory and locals are all reached through
// the block. So one library serves any number of modules, devices and suspended blocks. A block stays on one worker.
#pragma once

#include <stdint.h>

typedef struct HiptsLaunch {
  uint32_t gridSize[3];
  uint32_t blockSize[3];
  uint32_t dynamicSharedBytes;
  uint32_t callerTag;
  const void* arguments;  // Packed as the kernel's signature says; aligned to 16.
  uint8_t* globals;       // The module's variables.
  uint32_t* gridScratch;  // Sixteen words shared by the launch's blocks, zero at its start.
  uint64_t (*nanoseconds)(void);
} HiptsLaunch;

typedef struct HiptsBlock {
  const HiptsLaunch* launch;
  uint32_t index[3];
  uint32_t resumed;  // 0 on a block's first run, 1 on later ones.
  uint8_t* shared;   // Static, then dynamic; aligned to 256, with any contents. 256 bytes on each side are the block's.
  uint8_t* frame;    // The vector path's saved warps and locals; aligned to 256, with any contents.
} HiptsBlock;

typedef enum HiptsStatus {
  HIPTS_BLOCK_DONE,
  HIPTS_BLOCK_POLLING,  // A warp waits for another block or for the host: run something else, then this again.
  HIPTS_BLOCK_TRAPPED,
  HIPTS_BLOCK_BUSY,  // As polling, from a loop that writes memory and so may be getting on: the worker must not sleep.
} HiptsStatus;

// What a thread on the lane-by-lane path asks of its worker. Each thread has a stack of its own, and any of these may
// switch to another. Threads that have ended count as having arrived.
typedef struct HiptsThread HiptsThread;
typedef struct HiptsLaneServices {
  // Waits for the block, and returns how many threads passed a predicate other than 0.
  uint32_t (*barrier)(HiptsThread*, uint32_t predicate);
  // Waits for the warp's lanes in `mask`, and returns the value that `lane` passed, or the caller's if it took no part.
  uint32_t (*shuffle)(HiptsThread*, uint64_t mask, uint32_t value, uint32_t lane);
  // Waits likewise, and returns the lanes that passed a predicate other than 0.
  uint64_t (*ballot)(HiptsThread*, uint64_t mask, uint32_t predicate);
  // Lets the warp's other lanes run until they stop, and returns those that stopped at the same `site`.
  uint64_t (*activeMask)(HiptsThread*, uint32_t site);
  void (*yield)(HiptsThread*, uint32_t busy);
  void (*exit)(HiptsThread*);  // Does not return.
  void (*trap)(HiptsThread*);  // Does not return.
} HiptsLaneServices;

struct HiptsThread {
  HiptsBlock* block;
  const HiptsLaneServices* services;
  uint32_t index[3];
  uint32_t rank;  // In the block, x fastest.
};

// A kernel's library exports one of these as `hipts_kernel`. Exactly one of the two entries is set.
typedef struct HiptsKernel {
  HiptsStatus (*runBlock)(HiptsBlock*);
  void (*runThread)(HiptsThread*);
  uint64_t frameBytesPerWarp;
  uint32_t staticSharedBytes;  // With the padding that aligns the dynamic part.
  uint32_t warpSize;
} HiptsKernel;
