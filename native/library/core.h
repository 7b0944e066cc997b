// What the parts of the library's core share.
#pragma once

#include <signal.h>

#include "library.h"
#include "shared.h"

enum { UNREACHABLE_STATUS = 3 };

typedef struct Answer {
  int status;
  const int* permit;
} Answer;

// connection.c
typedef enum { UNCONNECTED, CONNECTING, CONNECTED, UNREACHABLE } ConnectionState;
extern _Atomic ConnectionState connection;
extern Shared* shared;
// Returns whether there is a server, which the first call starts.
bool connectToServer(void);
__attribute__((format(printf, 1, 2))) void say(const char* format, ...);

// Generated when the library is built. The digest stands for the code of both sides, which must be of one build.
extern const char nodePath[], serverPath[], buildDigest[];

// spawn.c. Returns 0, or an error number. It waits until the server is ready or has died.
int spawnServer(int memoryDescriptor, const char* libraryFolder);

// calls.c
extern atomic_uint callsMade;
// As hiptsCall, on a connection that has been made or is being made.
Answer callServer(int function, const void* arguments, size_t bytes);
// A call whose arguments the thread writes into the slot itself. Null if no call can be made.
Slot* beginCall(void);
Answer finishCall(Slot* slot, int function);
// Room for the arguments of a call that does not wait, or null if the thread has to wait for the server now.
void* beginDetachedCall(size_t bytes);
void finishDetachedCall(void* arguments, int function);
// Whether calls can be made now, with the server knowing all that it has to.
bool prepareCall(void);
void rouseServer(void);
void* serveJobs(void* unused);
void failWaitingCalls(void);

// jobs.c
void runJobs(Slot* slot);
void* findService(const char* name);
extern bool isChecked;

// configurations.c
void watchForCallsOfKernels(void);
// For a signal's handler: returns whether the thread may go on.
bool recoverFromCallOfKernel(const siginfo_t* info, void* context);

// registry.c
extern atomic_bool hasRegistryNews;
extern atomic_uint unitsRegistered;
void tellRegistryNews(void);
const void* firstImage(void);  // Null if no device code is registered.
bool isKernelAddress(const void* address);
extern const Service registryServices[];

// threads.c. Starts a detached thread that gets none of the program's signals.
bool startThread(void* (*run)(void*), void* argument);
void outliveMainThread(void);
bool startCallbackThread(void);

// checking.c
int traceCallers(uintptr_t* places, int room);
void onHostFault(void* address);
// Gives the file that is mapped at the address, and returns the address within that file. -1 if there is none.
intptr_t locateAddress(uintptr_t address, char* path, size_t room);

// crash.c
void explainCrashes(const char* symbolizerPath);
// Where a signal's context keeps the address of the instruction at which its thread goes on.
uintptr_t* programCounterIn(void* context);
