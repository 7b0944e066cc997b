// The exporter dies with an event recorded and not reached. On a GPU the importer would then wait for ever.
#include "gate.h"
#include "processes.h"
#include "values.h"

static void exportAndDie() {
  cudaEvent_t event;
  cudaIpcEventHandle_t eventHandle;
  cudaIpcMemHandle_t memoryHandle;
  OK(cudaIpcGetMemHandle(&memoryHandle, counting(1, 42)));
  OK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  OK(cudaIpcGetEventHandle(&eventHandle, event));
  Gate neverOpened(nullptr);
  OK(cudaEventRecord(event));
  tell(memoryHandle);
  tell(eventHandle);
  meet();
  _exit(0);
}

static void survive() {
  cudaEvent_t event, again;
  cudaStream_t stream;
  int* memory;
  const auto memoryHandle = hear<cudaIpcMemHandle_t>();
  const auto eventHandle = hear<cudaIpcEventHandle_t>();
  OK(cudaIpcOpenMemHandle((void**)&memory, memoryHandle, cudaIpcMemLazyEnablePeerAccess));
  OK(cudaIpcOpenEventHandle(&event, eventHandle));
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaStreamWaitEvent(stream, event));
  meet();
  EQUAL(cudaStreamSynchronize(stream), cudaErrorIllegalState);
  EQUAL(cudaEventSynchronize(event), cudaErrorIllegalState);
  EQUAL(cudaEventQuery(event), cudaErrorIllegalState);
  EQUAL(at(memory), 42);
  OK(cudaIpcCloseMemHandle(memory));
  EQUAL(cudaIpcOpenMemHandle((void**)&memory, memoryHandle, cudaIpcMemLazyEnablePeerAccess),
        cudaErrorInvalidResourceHandle);
  EQUAL(cudaIpcOpenEventHandle(&again, eventHandle), cudaErrorInvalidResourceHandle);

  // The event is of use again once it has been recorded here.
  OK(cudaEventRecord(event, stream));
  OK(cudaEventSynchronize(event));
}

int main() { return runBoth(exportAndDie, survive); }
