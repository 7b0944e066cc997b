// Ties the server's life to its program's. Either the program has started the server, or `hipts run` starts the
// program.
//
// The end is a native thread's work, since the event loop may be busy, or waiting for a job that nobody will run.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "server.h"

Shared* shared;
static int memoryDescriptor;
static pid_t child;

static int startQuietThread(void* (*run)(void*)) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  const int error = pthread_create(&thread, NULL, run, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}

// The event loop's thread holds the mutex, and lasts as long as the process.
static int becomeReady(const char* scratchPrefix) {
  snprintf(shared->scratchPrefix, sizeof shared->scratchPrefix, "%s", scratchPrefix);
  shared->server = getpid();
  pthread_mutex_lock(&shared->serverLife);
  const int error = startQuietThread(answerBell);
  if (!error) shared->stage = SERVER_READY;
  return error;
}

static void stopCompilersAndCleanUp(void) {
  // Whoever reads the program's output is waiting for this.
  close(STDERR_FILENO);
  char path[64];
  snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
  FILE* children = fopen(path, "r");
  for (pid_t each; children && fscanf(children, "%d", &each) == 1;) kill(each, SIGTERM);
  removeScratch(shared);
}

static void* endWithProgram(void* unused) {
  (void)unused;
  pthread_mutex_lock(&shared->programLife);
  stopCompilersAndCleanUp();
  _exit(0);
}

// For a server that a program has started. Returns the memory's address, or 0 if the process has to end.
EXPORT Shared* hipts_attach(const char* scratchPrefix) {
  if (!(shared = mapShared(MEMORY_DESCRIPTOR))) {
    (void)!pwrite(MEMORY_DESCRIPTOR, &(ServerStage){ADDRESS_TAKEN}, sizeof(ServerStage), offsetof(Shared, stage));
    return NULL;
  }
  if (startQuietThread(endWithProgram) != 0 || becomeReady(scratchPrefix) != 0) return NULL;
  // The program may have forked a child that holds the pipe open too, so closing it would not be enough.
  (void)!write(READY_DESCRIPTOR, "", 1);
  close(READY_DESCRIPTOR);
  close(MEMORY_DESCRIPTOR);
  return shared;
}

// For a server that is about to start its program. Returns the memory's address, or 0 with `errno`.
EXPORT Shared* hipts_offer(const char* scratchPrefix) {
  if (!(shared = createShared(0, &memoryDescriptor))) return NULL;
  return (errno = becomeReady(scratchPrefix)) ? NULL : shared;
}

// What the terminal sends has reached the program already, but for a hang-up, which may go to one process alone.
static void forwardSignal(int number, siginfo_t* info, void* context) {
  (void)context;
  const int savedErrno = errno;
  if (info->si_code != SI_KERNEL || number == SIGHUP) kill(child, number);
  errno = savedErrno;
}

static void* endAsChildDoes(void* unused) {
  (void)unused;
  int status;
  while (waitpid(child, &status, 0) < 0) continue;
  stopCompilersAndCleanUp();
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  // A dump of this process would be taken for the program's.
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, WTERMSIG(status));
  signal(WTERMSIG(status), SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
  raise(WTERMSIG(status));
  _exit(128 + WTERMSIG(status));
}

// Starts the program, with the descriptors that this process inherited. From then on this process passes signals on to
// it, and ends as it does. Returns 0, or an error number.
EXPORT int hipts_launch(char** argv, const int* descriptors, int descriptorCount, const char* symbolizer) {
  snprintf(shared->symbolizer, sizeof shared->symbolizer, "%s", symbolizer);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Duplicating a descriptor onto itself keeps it open in the child.
  for (int i = 0; i < descriptorCount; i++) posix_spawn_file_actions_adddup2(&actions, descriptors[i], descriptors[i]);
  posix_spawn_file_actions_adddup2(&actions, memoryDescriptor, memoryDescriptor);

  // Signals wait until there is a program to pass them on to.
  const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
  sigset_t all, none, before;
  sigfillset(&all);
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  char offer[16];
  snprintf(offer, sizeof offer, "%d", memoryDescriptor);
  setenv(OFFER_VARIABLE, offer, true);
  int error = posix_spawn(&child, argv[0], &actions, &attributes, argv, environ);
  unsetenv(OFFER_VARIABLE);
  close(memoryDescriptor);
  posix_spawn_file_actions_destroy(&actions);

  const struct sigaction action = {.sa_sigaction = forwardSignal, .sa_flags = SA_SIGINFO | SA_RESTART};
  for (size_t i = 0; !error && i < sizeof forwarded / sizeof *forwarded; i++) sigaction(forwarded[i], &action, NULL);
  if (!error) error = startQuietThread(endAsChildDoes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return error;
}
