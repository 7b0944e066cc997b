// What streams and events say about themselves, their attributes, and words that a stream writes or waits for.
#include "gate.h"
#include "values.h"

static void properties() {
  cudaStream_t plain, urgent, lazy;
  int least, greatest, priority, device = -1;
  unsigned flags;
  unsigned long long ids[3];
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  TRUE(least == 0 && greatest < 0);
  OK(cudaStreamCreate(&plain));
  OK(cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -100));
  OK(cudaStreamCreateWithPriority(&lazy, cudaStreamDefault, 100));
  EQUAL(cudaStreamCreateWithFlags(&lazy, 0x80), cudaErrorInvalidValue);
  OK(cudaStreamGetPriority(urgent, &priority));
  EQUAL(priority, greatest);
  OK(cudaStreamGetPriority(lazy, &priority));
  EQUAL(priority, least);
  OK(cudaStreamGetFlags(urgent, &flags));
  EQUAL(flags, cudaStreamNonBlocking);
  OK(cudaStreamGetFlags(plain, &flags));
  EQUAL(flags, cudaStreamDefault);
  EQUAL(cudaStreamGetFlags(plain, nullptr), cudaErrorInvalidValue);
  OK(cudaStreamGetDevice(plain, &device));
  EQUAL(device, 0);
  device = -1;
  OK(cuStreamGetDevice(plain, &device));
  EQUAL(device, 0);
  OK(cudaStreamGetId(plain, ids));
  OK(cudaStreamGetId(urgent, ids + 1));
  OK(cuStreamGetId(plain, ids + 2));
  TRUE(ids[0] != ids[1] && ids[0] == ids[2]);
  EQUAL(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
}

static void attributes() {
  cudaStream_t first, second;
  cudaStreamAttrValue value = {}, read = {};
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithPriority(&second, 0, -1));
  OK(cudaStreamGetAttribute(second, cudaStreamAttributePriority, &read));
  EQUAL(read.priority, -1);
  value.accessPolicyWindow = {counting(256), 1024, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  OK(cudaStreamSetAttribute(first, cudaStreamAttributeAccessPolicyWindow, &value));
  OK(cudaStreamCopyAttributes(second, first));
  OK(cudaStreamGetAttribute(second, cudaStreamAttributeAccessPolicyWindow, &read));
  EQUAL(read.accessPolicyWindow.base_ptr, value.accessPolicyWindow.base_ptr);
  EQUAL(read.accessPolicyWindow.hitProp, cudaAccessPropertyPersisting);
  value.accessPolicyWindow.hitRatio = 2;
  EQUAL(cudaStreamSetAttribute(first, cudaStreamAttributeAccessPolicyWindow, &value), cudaErrorInvalidValue);
  EQUAL(cudaStreamSetAttribute(first, cudaLaunchAttributeCooperative, &value), cudaErrorInvalidValue);
  EQUAL(cudaStreamGetAttribute(first, cudaLaunchAttributeCooperative, &read), cudaErrorInvalidValue);

  int priority;
  CUstreamAttrValue ofDriver = {};
  ofDriver.priority = -1;
  OK(cuStreamSetAttribute(first, CU_STREAM_ATTRIBUTE_PRIORITY, &ofDriver));
  OK(cudaStreamGetPriority(first, &priority));
  EQUAL(priority, -1);
  OK(cuStreamCopyAttributes(second, first));
  ofDriver.priority = 0;
  OK(cuStreamGetAttribute(second, CU_STREAM_ATTRIBUTE_PRIORITY, &ofDriver));
  EQUAL(ofDriver.priority, -1);
}

static void events() {
  cudaStream_t stream;
  cudaEvent_t timed, untimed;
  float milliseconds;
  OK(cudaStreamCreate(&stream));
  OK(cudaEventCreateWithFlags(&timed, cudaEventBlockingSync));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  EQUAL(cudaEventCreateWithFlags(&untimed, cudaEventInterprocess), cudaErrorInvalidValue);
  EQUAL(cudaEventCreateWithFlags(&untimed, 0x40000000), cudaErrorInvalidValue);
  {
    Gate gate(stream);
    OK(cudaEventRecordWithFlags(timed, stream, cudaEventRecordDefault));
    OK(cuEventRecordWithFlags(untimed, stream, CU_EVENT_RECORD_DEFAULT));
    EQUAL(cudaEventQuery(timed), cudaErrorNotReady);
    EQUAL(cuEventQuery(untimed), CUDA_ERROR_NOT_READY);
  }
  OK(cudaEventQuery(timed));
  EQUAL(cudaEventElapsedTime(&milliseconds, timed, untimed), cudaErrorInvalidResourceHandle);
  EQUAL(cudaEventRecordWithFlags(timed, stream, 8), cudaErrorInvalidValue);
  EQUAL(cudaEventRecordWithFlags(timed, stream, cudaEventRecordExternal), cudaErrorIllegalState);
  EQUAL(cudaStreamWaitEvent(stream, timed, cudaEventWaitExternal), cudaErrorIllegalState);
  OK(cudaEventDestroy(timed));
  EQUAL(cudaEventDestroy(nullptr), cudaErrorInvalidResourceHandle);
}

static void callbacks() {
  static cudaStream_t stream;
  int calls = 0;
  const auto count = [](cudaStream_t given, cudaError_t status, void* calls) {
    *(int*)calls += given == stream && status == cudaSuccess;
  };
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamAddCallback(stream, count, &calls, 0));
  EQUAL(cudaStreamAddCallback(stream, count, &calls, 1), cudaErrorInvalidValue);
  EQUAL(cudaStreamAddCallback(stream, nullptr, &calls, 0), cudaErrorInvalidValue);
  OK(cudaStreamSynchronize(stream));
  EQUAL(calls, 1);
}

static void words() {
  cudaStream_t stream;
  volatile unsigned long long* words;
  OK(cudaStreamCreate(&stream));
  OK(cudaMallocHost((void**)&words, 24));
  const CUdeviceptr flag = (CUdeviceptr)words;
  words[0] = words[1] = words[2] = 0;
  OK(cuStreamWaitValue64(stream, flag, 1ull << 40, CU_STREAM_WAIT_VALUE_EQ));
  OK(cuStreamWriteValue32(stream, flag + 8, 5, 0));
  OK(cuStreamWriteValue64(stream, flag + 16, 6ull << 32, 0));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EQUAL(words[1], 0);
  words[0] = 1ull << 40;
  OK(cuStreamWaitValue32(stream, flag + 8, 4, CU_STREAM_WAIT_VALUE_AND));
  OK(cudaStreamSynchronize(stream));
  EQUAL(words[1] + words[2], 5 + (6ull << 32));
  EQUAL(cuStreamWriteValue32(stream, 0, 5, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuStreamWriteValue32(stream, flag + 1, 5, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuStreamWriteValue64(stream, flag + 4, 5, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuStreamWriteValue32(stream, flag + 8, 5, 0x80), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuStreamWaitValue32(stream, flag + 8, 5, 0x80), CUDA_ERROR_INVALID_VALUE);
}

int main() {
  properties();
  attributes();
  events();
  callbacks();
  words();
  return finish();
}
