// What process.c and crash.c share.
#pragma once

#include <signal.h>
#include <stddef.h>

// Called on the thread that runs `main`, whose stack has a guard of this size.
void watchProgram(void* entry, size_t guardBytes);

_Noreturn void hipts_end_process(int status);

static inline void maskSignal(int how, int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  pthread_sigmask(how, &set, NULL);
}
