// The library's own threads, whose names all begin with "hipts-", and how they stay out of the program's way.
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"

bool startThread(void* (*run)(void*), void* argument) {
  // A thread raises these itself, and a write to a closed pipe must do what it would do in the program.
  const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPIPE};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof own / sizeof *own; i++) sigdelset(&blocked, own[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  const int error = pthread_create(&thread, NULL, run, argument);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error) say("The system refused a thread for the runtime: %s", strerror(error));
  return !error && pthread_detach(thread) == 0;
}

// Asks for one callback after another. Every kind takes at most three words, and ignores those that it does not.
static void* runCallbacks(void* unused) {
  pthread_setname_np(pthread_self(), "hipts-callback");
  uintptr_t job[4];
  uintptr_t* const arguments = job;
  while (callServer(NEXT_CALLBACK, &arguments, sizeof arguments).status == 0) {
    ((void (*)(uintptr_t, uintptr_t, uintptr_t))job[0])(job[1], job[2], job[3]);
  }
  return unused;
}

bool startCallbackThread(void) { return startThread(runCallbacks, NULL); }

// The main thread stays in the list after it has ended, so it is not counted.
static bool hasProgramThreads(void) {
  bool isFound = false;
  DIR* tasks = opendir("/proc/self/task");
  for (const struct dirent* task; tasks && !isFound && (task = readdir(tasks));) {
    char path[300], name[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
    if (task->d_name[0] == '.' || atoi(task->d_name) == getpid()) continue;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) continue;
    isFound = read(file, name, sizeof name) > 0 && strncmp(name, "hipts-", strlen("hipts-")) != 0;
    close(file);
  }
  if (tasks) closedir(tasks);
  return isFound;
}

static void* exitWithLastThread(void* unused) {
  (void)unused;
  pthread_setname_np(pthread_self(), "hipts-exit");
  do usleep(10000);
  while (hasProgramThreads());
  exit(0);
}

static void onMainThreadEnd(void* unused) { startThread(exitWithLastThread, unused); }

// After `pthread_exit` in `main`, a process ends with its last thread, and the library's must not count.
void outliveMainThread(void) {
  static pthread_key_t key;
  if (gettid() == getpid() && pthread_key_create(&key, onMainThreadEnd) == 0) pthread_setspecific(key, &key);
}
