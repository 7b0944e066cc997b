// NVTX with no profiler attached.
#include <nvtx3/nvToolsExtCudaRt.h>

#include "expect.h"

int main(void) {
  const nvtxDomainHandle_t domain = nvtxDomainCreate("tests");
  nvtxEventAttributes_t event = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE, .colorType = NVTX_COLOR_ARGB};
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = nvtxDomainRegisterStringW(domain, L"step");
  nvtxNameCudaStreamA(cudaStreamPerThread, "own");
  EQUAL(event.size, 48);
  EQUAL(nvtxDomainRangePushEx(domain, &event), NVTX_NO_PUSH_POP_TRACKING);
  EQUAL(nvtxDomainRangePop(domain), NVTX_NO_PUSH_POP_TRACKING);
  EQUAL(nvtxRangeStartEx(&event), 0);
  return finish();
}
