// Queues: taking packets from the client, sharing their units out, and reporting their ends.
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "pool.h"

// A packet shorter than this is over before a sleeping worker could join in.
static const uint64_t longPacketTime = 20 * MICROSECOND;
// A claim lasts about this long: enough to hide its cost, and little enough for other queues to get their turn.
static const uint64_t claimTime = 50 * MICROSECOND;
static const uint64_t shortestClaimTime = 2 * MICROSECOND;
static const uint64_t clientSpinTime = 30 * MICROSECOND;

static Packet* packetOf(Queue* queue, uint64_t ticket) { return &queue->ring[ticket % RING_PACKETS]; }
static Packet* currentPacket(Queue* queue) { return packetOf(queue, queue->completed + 1); }

static uint64_t unitsOf(const Packet* packet) {
  if (packet->kind == LAUNCH) return volume(packet->launch.gridSize);
  if (packet->kind != COPY && packet->kind != FILL) return 1;
  return divideUp(packet->widthBytes, PIECE_BYTES) * packet->height * packet->depth;
}

static void joinOffered(Queue* queue) { insque(&queue->offerLink, pool->offered[queue->priority].previous); }

static void offerPacket(Queue* queue) {
  Packet* packet = currentPacket(queue);
  if (queue->units > 1) queue->lastWasLong = (double)queue->unitTime * queue->units > longPacketTime;
  if (packet->kind == LAUNCH) {
    packet->launch.gridScratch =
        packet->isCooperative ? memset(queue->gridScratch, 0, sizeof queue->gridScratch) : NULL;
    packet->launch.nanoseconds = pool->clock;
  }
  queue->units = most(unitsOf(packet), 1);
  queue->claimed = 0;
  queue->helpCalled = false;
  atomic_store_explicit(&queue->unfinished, queue->units, memory_order_relaxed);
  atomic_store_explicit(&queue->unitTime, 0, memory_order_relaxed);
  joinOffered(queue);
  pool->open++;
  pool->unserved++;
  pool->offers++;
}

static void releaseWaiters(Queue* queue) {
  Queue* waiting = NULL;
  for (Queue *waiter = queue->waiters, *next; waiter; waiter = next) {
    next = waiter->nextWaiter;
    if (currentPacket(waiter)->ticket <= queue->completed) {
      offerPacket(waiter);
    } else {
      waiter->nextWaiter = waiting;
      waiting = waiter;
    }
  }
  queue->waiters = waiting;
}

static void freeQueue(Queue* queue) {
  if (queue->client) {
    remque(&queue->clientLink);
    unmapGuarded(queue, sizeof(Queue));
  } else {
    returnSharedQueue(queue);
  }
}

// Returns false if a packet arrived meanwhile: hipts_submit stores and loads the same two words the other way round.
static bool park(Queue* queue) {
  queue->parked = true;
  if (queue->submitted == queue->completed) return true;
  queue->parked = false;
  return false;
}

void advanceQueue(Queue* queue) {
  if (queue->waiters) releaseWaiters(queue);
  if (queue->submitted == queue->completed && park(queue)) {
    if (queue->disposed) freeQueue(queue);
    return;
  }
  const Packet* packet = currentPacket(queue);
  if (packet->kind == WAIT && !packet->failure && packet->awaited->completed < packet->ticket) {
    queue->nextWaiter = packet->awaited->waiters;
    packet->awaited->waiters = queue;
  } else {
    offerPacket(queue);
  }
}

static bool needsWorker(void) { return pool->unserved && pool->unserved > pool->spinners; }

void wakeForUnserved(void) {
  if (needsWorker()) pthread_cond_signal(&pool->wake);
}

static void callHelp(Queue* queue) {
  const uint64_t left = queue->units - queue->claimed;
  if (queue->helpCalled || left == 0) return;
  queue->helpCalled = true;
  // A signal could reach a napper that has no room for another block.
  if (pool->nappers || left >= (uint64_t)pool->sleepers) {
    pthread_cond_broadcast(&pool->wake);
  } else {
    for (uint64_t woken = 0; woken < left; woken++) pthread_cond_signal(&pool->wake);
  }
}

// Claims shrink towards the end of a packet, so that workers finish together. While its blocks poll, a worker doubles
// their number. It never claims more than it could hold of a grid that fits the device.
static uint64_t claimSize(Queue* queue, const Share* share) {
  const Packet* packet = currentPacket(queue);
  const uint64_t left = queue->units - queue->claimed;
  if (packet->failure) return share ? 0 : left;
  if (share) {
    const uint64_t room = share->nextUnit < share->endUnit ? 0 : share->residency - share->held;
    return least(least(room, share->held), left);
  }
  const uint64_t unitTime = queue->unitTime;
  if (unitTime == 0) return 1;
  const uint64_t fair = divideUp(left, pool->workerCount);
  const uint64_t balanced = least(most(fair / 4, shortestClaimTime / unitTime), fair);
  return most(least(least(claimTime / unitTime, balanced), 8 * queue->claimed), 1);
}

static bool claimFrom(Worker* worker, Queue* queue) {
  Share* share = worker->shares;
  while (share && share->queue != queue) share = share->next;
  const uint64_t left = queue->units - queue->claimed;
  if (share || (double)queue->unitTime * left > longPacketTime) callHelp(queue);
  const bool isAlone = queue->claimed == 0 && isBeingDebugged(currentPacket(queue));
  const uint64_t count = isAlone ? left : claimSize(queue, share);
  if (count == 0) return false;
  if (!share) {
    if (!(share = malloc(sizeof(Share)))) return false;
    *share = (Share){.next = worker->shares, .queue = queue, .packet = currentPacket(queue), .isAlone = isAlone};
    if (share->packet->kind == LAUNCH) share->residency = share->packet->residency * (isAlone ? pool->workerCount : 1);
    worker->shares = share;
  }
  if (queue->claimed == 0) pool->unserved--;
  share->nextUnit = queue->claimed;
  share->endUnit = queue->claimed += count;
  share->claimed += count;

  remque(&queue->offerLink);
  if (count == left) {
    pool->open--;
  } else {
    joinOffered(queue);
    if (queue->lastWasLong || queue->wakeAt) callHelp(queue);
  }
  return true;
}

bool claimUnits(Worker* worker) {
  for (Link* list = pool->offered; list < pool->offered + 3; list++) {
    for (Link* link = list->next; link != list; link = link->next) {
      if (claimFrom(worker, QUEUE_OF(link, offerLink))) return true;
    }
  }
  return false;
}

// Returns whether that completed the packet. The caller must then advance the queue.
bool finishUnits(Share* share) {
  Queue* queue = share->queue;
  if (atomic_fetch_sub(&queue->unfinished, share->claimed) != share->claimed) return false;
  const uint64_t completed = ++queue->completed;
  uint64_t wakeAt = queue->wakeAt;
  if (wakeAt && wakeAt <= completed && atomic_compare_exchange_strong(&queue->wakeAt, &wakeAt, 0)) {
    queue->client ? wakeClient(queue->client) : host.wakeRuntime();
  }
  return true;
}

// Returns whether this is the packet's first failure, which is the one reported.
bool failPacket(Packet* packet, Failure failure) {
  Failure none = NO_FAILURE;
  if (!atomic_compare_exchange_strong(&packet->failure, &none, failure)) return false;
  interruptWorkers(packet);
  return true;
}

void cancelQueue(Queue* queue) {
  for (uint64_t ticket = queue->submitted; ticket > queue->completed; ticket--) {
    failPacket(packetOf(queue, ticket), ABORTED);
  }
  queue->disposed = true;
  if (queue->parked) freeQueue(queue);
}

// Priority 0 is served first. A pool that a program hosts takes no client. Returns null when there is no memory.
EXPORT Queue* hipts_create_queue(Client* client, int priority) {
  Queue* queue = client ? mapGuarded(sizeof(Queue)) : NULL;
  lockPool();
  if (!client) queue = takeSharedQueue();
  if (queue) {
    queue->parked = true;
    queue->client = client;
    queue->priority = priority;
    if (client) adoptQueue(client, queue);
  }
  unlockPool();
  return queue;
}

EXPORT void hipts_dispose_queue(Queue* queue) {
  lockPool();
  cancelQueue(queue);
  unlockPool();
}

// Publishes the packets up to `ticket`.
EXPORT void hipts_submit(Queue* queue, uint64_t ticket) {
  queue->submitted = ticket;
  if (!queue->parked) return;
  lockPool();
  if (atomic_exchange(&queue->parked, false)) advanceQueue(queue);
  const bool wakes = needsWorker();
  unlockPool();
  // A worker that is woken on this core would run at once, only to find the lock held.
  if (wakes) pthread_cond_signal(&pool->wake);
}

// Returns whether the ticket is complete. If not, the client will be woken when it is, and for no earlier request.
EXPORT bool hipts_await(Queue* queue, uint64_t ticket, bool maySpin) {
  const uint64_t end = maySpin ? nanoseconds() + clientSpinTime : 0;
  for (unsigned turn = 1; queue->completed < ticket; turn++) {
    maySpin ? relaxBeside(&pool->head) : relax();
    if (maySpin && (turn % 16 || (coreIsFree() && nanoseconds() < end))) continue;
    queue->wakeAt = ticket;
    lockPool();
    if (queue->claimed) callHelp(queue);
    unlockPool();
    return queue->completed >= ticket;
  }
  return true;
}

EXPORT void hipts_abort(Queue* queue, uint64_t ticket) {
  if (ticket > queue->completed) failPacket(packetOf(queue, ticket), ABORTED);
}
