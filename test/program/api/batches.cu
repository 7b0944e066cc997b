// Copies, prefetches, discards and writes of words that are given as a list, and pools that are named by their
// location.
#include <cudaTypedefs.h>

#include "values.h"

static cudaStream_t stream;
static const cudaMemLocation onDevice = {cudaMemLocationTypeDevice, 0}, onHost = {cudaMemLocationTypeHost, 0};

static void copies() {
  int *first = counting(4, 10), *second = counting(4, 20), *pinned, local = 7;
  OK(cudaMallocHost(&pinned, sizeof *pinned));
  *pinned = 8;
  void* to[] = {second, first + 2, first + 3};
  const void* from[] = {first, &local, pinned};
  size_t sizes[] = {8, 4, 4}, starts[] = {0, 1};
  cudaMemcpyAttributes attributes[] = {{cudaMemcpySrcAccessOrderStream}, {cudaMemcpySrcAccessOrderDuringApiCall}};
  OK(cudaMemcpyBatchAsync(to, from, sizes, 3, attributes, starts, 2, stream));
  local = *pinned = 0;
  OK(cudaStreamSynchronize(stream));
  EQUAL(at(second + 1) * 100 + at(second + 2), 1122);
  EQUAL(at(first + 2) * 10 + at(first + 3), 78);

  EQUAL(cudaMemcpyBatchAsync(to, from, sizes, 3, attributes, starts, 2, nullptr), cudaErrorInvalidValue);
  EQUAL(cudaMemcpyBatchAsync(to, from, sizes, 3, attributes, starts + 1, 1, stream), cudaErrorInvalidValue);
  EQUAL(cudaMemcpyBatchAsync(to, from, sizes, 1, attributes, starts, 2, stream), cudaErrorInvalidValue);
  EQUAL(cudaMemcpyBatchAsync(to, from, sizes, 0, attributes, starts, 1, stream), cudaErrorInvalidValue);
  EQUAL(cudaMemcpyBatchAsync(to, from, sizes, 3, cudaMemcpyAttributes{}, stream), cudaErrorInvalidValue);

  // The form of CUDA 12.8 says which copy is wrong.
  PFN_cuMemcpyBatchAsync_v12080 older = nullptr;
  size_t failed = 99;
  CUmemcpyAttributes inOrder = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  OK(cuGetProcAddress("cuMemcpyBatchAsync", (void**)&older, 12080, 0, nullptr));
  to[1] = nullptr;
  EQUAL(older((CUdeviceptr*)to, (CUdeviceptr*)from, sizes, 3, &inOrder, starts, 1, &failed, stream),
        CUDA_ERROR_INVALID_VALUE);
  EQUAL(failed, 1);
}

static void boxes() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  int *source = counting(16), *target = counting(4, 100);
  cudaArray_t array;
  OK(cudaMallocArray(&array, &format, 4, 4));
  cudaMemcpy3DBatchOp in = {}, out = {};
  in.src.type = out.dst.type = cudaMemcpyOperandTypePointer;
  in.dst.type = out.src.type = cudaMemcpyOperandTypeArray;
  in.srcAccessOrder = out.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  in.src.op.ptr = {source, 4};
  in.dst.op.array = {array, {1, 1, 0}};
  in.extent = {3, 3, 1};
  out.src.op.array = {array, {2, 2, 0}};
  out.dst.op.ptr = {target};
  out.extent = {2, 2, 1};
  OK(cudaMemcpy3DBatchAsync(1, &in, 0, stream));
  OK(cuMemcpy3DBatchAsync(1, (CUDA_MEMCPY3D_BATCH_OP*)&out, 0, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(at(target) * 100 + at(target + 3), 510);

  EQUAL(cudaMemcpy3DBatchAsync(1, &in, 1, stream), cudaErrorInvalidValue);
  in.src.op.ptr.rowLength = 2;
  EQUAL(cudaMemcpy3DBatchAsync(1, &in, 0, stream), cudaErrorInvalidValue);
  out.extent.depth = 0;
  EQUAL(cudaMemcpy3DBatchAsync(1, &out, 0, stream), cudaErrorInvalidValue);
}

static int attributeOf(void* managed, cudaMemRangeAttribute attribute) {
  int value = 99;
  OK(cudaMemRangeGetAttribute(&value, sizeof value, attribute, managed, 4096));
  return value;
}

static void prefetches() {
  void* ranges[2];
  size_t sizes[] = {4096, 4096}, starts[] = {0, 1};
  cudaMemLocation locations[] = {onDevice, onHost};
  for (void*& range : ranges) OK(cudaMallocManaged(&range, 2 << 20));
  EQUAL(attributeOf(ranges[0], cudaMemRangeAttributeLastPrefetchLocationType), cudaMemLocationTypeInvalid);
  OK(cudaMemPrefetchBatchAsync(ranges, sizes, 2, locations, starts, 2, 0, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(attributeOf(ranges[0], cudaMemRangeAttributeLastPrefetchLocationType), cudaMemLocationTypeDevice);
  EQUAL(attributeOf(ranges[0], cudaMemRangeAttributeLastPrefetchLocationId), 0);
  EQUAL(attributeOf(ranges[1], cudaMemRangeAttributeLastPrefetchLocationType), cudaMemLocationTypeHost);
  OK(cudaMemDiscardBatchAsync(ranges, sizes, 2, 0, stream));
  OK(cudaMemDiscardAndPrefetchBatchAsync(ranges, sizes, 2, onDevice, 0, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(attributeOf(ranges[1], cudaMemRangeAttributeLastPrefetchLocation), 0);

  EQUAL(cudaMemDiscardBatchAsync(ranges, sizes, 2, 1, stream), cudaErrorInvalidValue);
  ranges[1] = counting(1024);
  EQUAL(cudaMemDiscardBatchAsync(ranges, sizes, 2, 0, stream), cudaErrorInvalidValue);
}

static void values() {
  int* words = counting(4);
  CUstreamBatchMemOpParams operations[3] = {};
  operations[0].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, (CUdeviceptr)words, {9}};
  operations[1].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, (CUdeviceptr)words, {9}, CU_STREAM_WAIT_VALUE_EQ};
  operations[2].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_64, (CUdeviceptr)(words + 2)};
  operations[2].writeValue.value64 = 5ull << 32;
  OK(cuStreamBatchMemOp(stream, 3, operations, 0));
  OK(cuStreamSynchronize(stream));
  EQUAL(at(words) * 100 + at(words + 2) * 10 + at(words + 3), 905);
  EQUAL(cuStreamBatchMemOp(stream, 3, operations, 1), CUDA_ERROR_INVALID_VALUE);
  OK(cuStreamBatchMemOp(stream, 0, operations, 0));

  CUgreenCtx green = (CUgreenCtx)words;
  OK(cuStreamGetGreenCtx(stream, &green));
  EQUAL(green, 0);
}

static void pools() {
  cudaMemLocation location = onDevice;
  const cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, location};
  cudaMemPool_t usual, made, found;
  OK(cudaDeviceGetDefaultMemPool(&usual, 0));
  OK(cudaMemPoolCreate(&made, &properties));
  OK(cudaMemSetMemPool(&location, cudaMemAllocationTypePinned, made));
  OK(cudaMemGetMemPool(&found, &location, cudaMemAllocationTypePinned));
  EQUAL(found, made);
  OK(cudaMemGetDefaultMemPool(&found, &location, cudaMemAllocationTypePinned));
  EQUAL(found, usual);
  EQUAL(cudaMemGetMemPool(&found, &location, cudaMemAllocationTypeInvalid), cudaErrorInvalidValue);
}

int main() {
  OK(cudaStreamCreate(&stream));
  copies();
  boxes();
  prefetches();
  values();
  pools();
  return finish();
}
