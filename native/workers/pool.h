// The CPU device's native side: queues of packets, and the one pool of workers that serves them all.
//
// A packet is a number of units (blocks, or pieces of a copy). A queue offers one packet at a time, workers claim its
// units in rising order, and whoever finishes the last one moves the queue on.
#pragma once

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "../kernel_abi.h"
#include "hosting.h"

// A call that is made only in the checker's own build of the pool.
#ifdef HIPTS_CHECK
#define CHECKED(call) call
#else
#define CHECKED(call)
#endif

typedef struct Client Client;
typedef struct Queue Queue;
typedef struct Lanes Lanes;

// Packets, and the start of a queue, are laid out as src/backends/cpu/packets.ts says.
enum { RING_PACKETS = 2048 };
typedef enum { LAUNCH, COPY, FILL, MARKER, WAIT } PacketKind;
typedef enum {
  NO_FAILURE,
  ABORTED,
  BAD_ADDRESS,
  STACK_OVERFLOW,
  TRAP,
  ARITHMETIC,
  DEADLOCK,
  NO_MEMORY,
  MISALIGNED_ADDRESS,
  BARRIER_DEADLOCK,
  BARRIER_COUNT
} Failure;

typedef struct Region {
  uint8_t* address;
  uint64_t pitch, slicePitch;
} Region;

typedef struct Packet {
  OWN_LINE PacketKind kind;
  _Atomic Failure failure;
  union {
    struct {
      const HiptsKernel* kernel;
      HiptsLaunch launch;
      uint32_t residency;  // How many of its blocks one worker may hold, unless they stall.
      uint32_t isCooperative;
    };
    struct {
      Region to, from;
      uint64_t widthBytes, height, depth;
      uint32_t pattern;
    };
    struct {
      Queue* awaited;
      uint64_t ticket;
    };
  };
  uint64_t result;  // A marker's time, or the address of a fault.
  uint32_t failedBlock[3];
  struct Run* run;  // Of a copy or a fill, in the checker's pool.
} Packet;

// A member of a circular list, as insque and remque take it.
typedef struct Link {
  struct Link *next, *previous;
} Link;
#define QUEUE_OF(link, member) ((Queue*)((char*)(link) - offsetof(Queue, member)))

struct Queue {
  Packet ring[RING_PACKETS];
  OWN_LINE _Atomic uint64_t completed;
  OWN_LINE _Atomic uint64_t submitted;
  OWN_LINE _Atomic bool parked;  // No worker will look at the queue until it is told to.
  _Atomic uint64_t wakeAt;       // The ticket for which the client sleeps, or 0.
  _Atomic(Queue*) waiters;       // Queues whose current packet waits for this one.
  Client* client;                // Null in a pool that a program hosts.
  int priority;

  // The current packet. What is not atomic is guarded by the pool's lock.
  OWN_LINE uint64_t units, claimed;
  _Atomic uint64_t unfinished;
  _Atomic uint64_t unitTime;  // In nanoseconds, as last measured; 0 before that.
  bool helpCalled;            // Sleeping workers have been woken for it.
  bool lastWasLong;
  bool disposed;
  Queue* nextWaiter;
  Link offerLink, clientLink;
  OWN_LINE uint32_t gridScratch[16];
};

// A named barrier since it last opened. Sets of warps have a bit for each.
enum { NAMED_BARRIERS = 16 };
typedef struct Barrier {
  uint32_t threads, arrivals, votes;
  uint32_t arrived, waiting;
} Barrier;

typedef struct Barriers {
  uint32_t living, waiting;
  Barrier each[NAMED_BARRIERS];
  // For each warp: the result of its last barrier, and how many of its lanes have ended.
  uint16_t votes[32];
  uint8_t ended[32];
} Barriers;

// A block that has started and not ended, with its memory.
typedef struct Resident {
  HiptsBlock block;
  struct Worker* worker;
  const HiptsKernel* kernel;
  struct Resident* next;
  size_t usedBytes, mappedBytes;  // From block.frame on.
  Lanes* lanes;
  struct BlockCheck* check;
  bool hasBarriers;  // They are cleared on their first use.
  Barriers barriers;
} Resident;

// One worker's part of a queue's current packet.
typedef struct Share {
  struct Share* next;
  Queue* queue;
  Packet* packet;
  uint64_t nextUnit, endUnit, claimed;
  Resident* residents;
  uint32_t held, residency;  // How many blocks it holds, and may hold.
  HiptsWait wait;            // For room to start another block.
  bool isAlone, hasFailed;   // See debugging.c.
} Share;

typedef struct Worker {
  OWN_LINE pthread_t thread;
  uint32_t number;           // Among the pool's workers.
  _Atomic(Packet*) running;  // While this is set, a signal may jump to `escape`.
  sigjmp_buf escape;
  Failure failure;
  uint64_t faultAddress;
  char* stackTop;
  Resident* current;
  Resident* spares;
  Share* shares;
  Queue* watched;  // A queue whose packet this worker completed, and which it has yet to move on.
  uint64_t offersSeen;
  uint64_t spinUntil;
  uint64_t digest, stalledSince, nextLook;
  // For progress.c: whether a block started or ended in this round, and whether one was left waiting.
  bool hasProgressed, hasWaited;
  bool hasBlocks;  // This and the two below are guarded by the lock.
  uint64_t sweepBegun, sweepDone;
  OWN_LINE HiptsFragments fragments;
} Worker;

enum { WORKER_STACK_BYTES = 8 << 20, STACK_GUARD_BYTES = 64 << 20, PIECE_BYTES = 128 << 10 };

static inline uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t divideUp(uint64_t a, uint64_t b) { return (a + b - 1) / b; }
static inline uint64_t volume(const uint32_t size[3]) { return (uint64_t)size[0] * size[1] * size[2]; }

// cores.c
// Binds this thread to one of the `allowed` cores until `unbind`, if there are just `count` of them.
bool bindToCore(int rank, int count, cpu_set_t* allowed);
void unbind(const cpu_set_t* allowed);

// pool.c
typedef struct Pool {
  PoolHead head;
  OWN_LINE pthread_mutex_t lock;
  Link offered[3];                                            // Queues with units to claim, by priority.
  _Atomic uint64_t sweep, lastActiveSweep, lastCountedSweep;  // See progress.c.
  _Atomic int unserved;                                       // How many of those no worker has begun.
  _Atomic int open;                                           // How many there are.
  OWN_LINE _Atomic uint64_t offers;                           // Grows whenever there is something new to look at.
  OWN_LINE _Atomic int spinners;
  OWN_LINE _Atomic int sleepers;
  int nappers;  // Sleepers that hold blocks.
  pthread_cond_t wake;
  int cores;
  _Atomic int workerCount;
  uint64_t (*clock)(void);  // Kernels call it, so it is an address in the workers' process.
  // Only in a pool that a program hosts.
  char *freshQueues, *endOfQueues;
  Queue* spareQueues;
} Pool;
extern Pool* pool;
extern Worker* workers;
void lockPool(void);
void unlockPool(void);
bool coreIsFree(void);
bool startWorkerThread(Worker* worker, void* (*run)(void*), void* argument);
// Called on a new thread, by its outermost function.
void adoptThread(Worker* worker, char* stackTop);

// queue.c. Those marked "locked" need the pool's lock.
bool claimUnits(Worker* worker);  // Locked.
void advanceQueue(Queue* queue);  // Locked.
void wakeForUnserved(void);       // Locked.
void cancelQueue(Queue* queue);   // Locked.
bool finishUnits(Share* share);
bool failPacket(Packet* packet, Failure failure);

// execute.c
typedef enum { FINISHED, BUSY, POLLING } Progress;
Progress runShare(Worker* worker, Share* share);
uint64_t digestBlocks(const Worker* worker);
void dropSpares(Worker* worker);
uint64_t digestBytes(const void* bytes, size_t count);

// progress.c
void noteRound(Worker* worker);  // Locked.
// Whether some wait needs only more sweeps to count as stalled. Long naps would hold it up.
bool sweepsAreCounted(void);
uint32_t warpHasStalled(HiptsBlock* block, HiptsWait* wait, uint64_t held, uint64_t patience);
// Lets a share that is full hold more blocks, since those that it holds may be waiting for later ones.
void widenIfStalled(Share* share);

// lanes.c
HiptsStatus runLanes(Resident* resident);
HiptsStatus runWarpByLanes(HiptsBlock* block, uint32_t warp, uint64_t lanes, uint8_t* locals, uint8_t* frames,
                           uint64_t frameBytes);
uint64_t digestLanes(const Lanes* lanes);
void freeLanes(Lanes* lanes);

// barriers.c
void arriveAtBarrier(HiptsBlock* block, uint32_t warp, uint32_t number, uint32_t threads, uint32_t waits,
                     uint32_t votes);
int32_t pollBarrier(HiptsBlock* block, uint32_t warp);
void leaveBarriers(HiptsBlock* block, uint32_t warp, uint32_t lanes);

// debugging.c
// Whether one worker should run all of the packet.
bool isBeingDebugged(const Packet* packet);
// How much lower than usual the stack of a thread of this block begins.
size_t stackOffsetOf(const Resident* resident, uint32_t rank);
uint32_t isFirstFailure(HiptsBlock* block);
// Whether the signal comes from a breakpoint instruction that was meant for a debugger. If so, the kernel can go on.
bool skipBreakpoint(const Packet* packet, int signalNumber, void* context);

// alignment.c
// The address that a signal's instruction could not use for want of alignment, or 0 if it had another cause.
uint64_t misalignedAddressOf(const siginfo_t* info, const void* context);

// sharing.c
// Whether a fault may be due to memory that was being moved. If so, the move is over and the access can be tried again.
bool awaitMove(const siginfo_t* info);

// faults.c
// Puts the workers' handlers in front of whatever the process has now.
void claimFaults(void);
void catchFaultsOf(Worker* worker);
void interruptIfRunning(const Worker* worker, const Packet* packet);
void interruptWorkers(const Packet* packet);
void allowEscape(Worker* worker, Packet* packet);
Packet* forbidEscape(Worker* worker);
_Noreturn void escape(Worker* worker, Failure failure);

// hosting.c
extern Host host;                      // Zero, but in a program that hosts the pool.
Queue* takeSharedQueue(void);          // Locked. Null when there is no room.
void returnSharedQueue(Queue* queue);  // Locked.

// client.c
void wakeClient(Client* client);
void adoptQueue(Client* client, Queue* queue);  // Locked.
void* mapGuarded(size_t bytes);
void unmapGuarded(void* address, size_t bytes);

// native/check
bool hireTeam(int size);
void onShareStart(Worker* worker, Share* share);  // May run the share's units itself.
void onShareEnd(void);
// May change the addresses. A fill has no `from`.
void onTransfer(const Packet* packet, uint8_t** to, uint8_t** from, size_t bytes);
void onInterrupt(const Packet* packet);
// Whether host code has faulted on a page that the checker protects. If so, the access can be tried again.
bool passesGuard(void* address);
void onClientClosed(Client* client);
