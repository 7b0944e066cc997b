// The two ends of a pool that a program hosts: see hosting.h.
#include <string.h>
#include <sys/mman.h>

#include "pool.h"

// Whole pages of any size, so that a queue's memory can be given back.
#define QUEUE_BYTES (divideUp(sizeof(Queue), 64 << 10) * (64 << 10))
_Static_assert(sizeof(Pool) <= POOL_BYTES, "The pool outgrew its room");

Host host;

static void hostPool(const Host* given) {
  host = *given;
  pool = host.memory;
  pool->freshQueues = (char*)host.memory + QUEUE_BYTES;
  pool->endOfQueues = (char*)host.memory + host.bytes;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutex_init(&pool->lock, &attributes);
}

// Called in the runtime's process, once the program has started the pool.
EXPORT void hipts_join_pool(Pool* shared) { pool = shared; }

Queue* takeSharedQueue(void) {
  Queue* queue = pool->spareQueues;
  if (queue) {
    pool->spareQueues = queue->nextWaiter;
    memset(&queue->completed, 0, sizeof(Queue) - offsetof(Queue, completed));
    return queue;
  }
  if (pool->freshQueues + QUEUE_BYTES > pool->endOfQueues) return NULL;
  return (Queue*)((pool->freshQueues += QUEUE_BYTES) - QUEUE_BYTES);
}

void returnSharedQueue(Queue* queue) {
  madvise(queue, QUEUE_BYTES, MADV_REMOVE);
  queue->nextWaiter = pool->spareQueues;
  pool->spareQueues = queue;
}
