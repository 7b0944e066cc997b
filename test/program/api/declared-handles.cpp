// A file that names CUDA's handles before it includes CUDA's headers, as the headers of libraries do.
struct CUstream_st;
struct CUevent_st;
struct CUgraph_st;
struct cudaArray;
typedef struct CUstream_st* cudaStream_t;

struct Handles {
  cudaStream_t stream;
  CUevent_st* event;
  CUgraph_st* graph;
  cudaArray* array;
};

#include <cuda_runtime_api.h>

#include "expect.h"

int main() {
  const cudaChannelFormatDesc format = {32, 0, 0, 0, cudaChannelFormatKindFloat};
  Handles handles;
  OK(cudaStreamCreate(&handles.stream));
  OK(cudaEventCreate(&handles.event));
  OK(cudaEventRecord(handles.event, handles.stream));
  OK(cudaGraphCreate(&handles.graph, 0));
  OK(cudaMallocArray(&handles.array, &format, 4));
  return finish();
}
