// Every function that copies between lines, rows and boxes of memory.
#include "values.h"

__device__ int table[4];

static cudaStream_t stream;
static CUcontext context;

// `from` counts from 100, and `to` from 0 until something is copied there.
struct Pair {
  int *to = counting(64), *from = counting(64, 100);
  CUdeviceptr driverTo = (CUdeviceptr)to, driverFrom = (CUdeviceptr)from;

  // Whether exactly `count` elements have changed, of which the last is at `index` and holds `value`.
  bool changed(int count, int index, int value) const {
    int now[64], changes = 0, last = -1;
    OK(cudaMemcpy(now, to, sizeof now, cudaMemcpyDeviceToHost));
    for (int each = 0; each < 64; each++) {
      if (now[each] != each) changes++, last = each;
    }
    return changes == count && last == index && now[last] == value;
  }
};

#define COPIES(call, count, index, value) \
  do {                                    \
    const Pair p;                         \
    OK(call);                             \
    TRUE(p.changed(count, index, value)); \
  } while (0)

static void lines() {
  int host[2] = {200, 201}, back[2] = {};
  COPIES(cuMemcpy(p.driverTo + 4, p.driverFrom, 8), 2, 2, 101);
  COPIES(cuMemcpyAsync(p.driverTo, (CUdeviceptr)host, 8, stream), 2, 1, 201);
  COPIES(cuMemcpyHtoD(p.driverTo, host, 8), 2, 1, 201);
  COPIES(cuMemcpyHtoDAsync(p.driverTo, host, 4, stream), 1, 0, 200);
  COPIES(cuMemcpyDtoD(p.driverTo, p.driverFrom, 12), 3, 2, 102);
  COPIES(cuMemcpyDtoDAsync(p.driverTo, p.driverFrom, 12, stream), 3, 2, 102);
  COPIES(cudaMemcpyPeer(p.to, 0, p.from, 0, 8), 2, 1, 101);
  COPIES(cudaMemcpyPeerAsync(p.to, 0, p.from, 0, 8, stream), 2, 1, 101);
  COPIES(cuMemcpyPeer(p.driverTo, context, p.driverFrom, context, 8), 2, 1, 101);
  COPIES(cuMemcpyPeerAsync(p.driverTo, context, p.driverFrom, context, 8, stream), 2, 1, 101);

  const Pair p;
  OK(cuMemcpyDtoHAsync(back, p.driverFrom, 8, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(back[1], 101);
  EQUAL(cuMemcpyDtoD(p.driverTo, p.driverFrom, 260), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemcpyHtoD((CUdeviceptr)back, host, 8), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cudaMemcpyPeer(p.to, 99, p.from, 0, 8), cudaErrorInvalidDevice);
  EQUAL(cudaMemcpy(p.to, p.from, 8, (cudaMemcpyKind)1024), cudaErrorInvalidMemcpyDirection);
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDeviceToDevice));
}

static void symbols() {
  int values[2] = {5, 6}, back = 0;
  size_t bytes;
  OK(cudaGetSymbolSize(&bytes, table));
  EQUAL(bytes, 16);
  EQUAL(cudaGetSymbolSize(&bytes, values), cudaErrorInvalidSymbol);
  OK(cudaMemcpyToSymbolAsync(table, values, 8, 8, cudaMemcpyHostToDevice, stream));
  OK(cudaMemcpyFromSymbolAsync(&back, table, 4, 12, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(back, 6);
  EQUAL(cudaMemcpyFromSymbolAsync(&back, table, 4, 16, cudaMemcpyDeviceToHost, stream), cudaErrorInvalidValue);
}

// Two rows of two elements, from rows of 4 at (1, 1) to rows of 8 at (2, 0).
template <class Description>
static Description driverRows(const Pair& p) {
  Description copy = {};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = p.driverFrom, copy.srcPitch = 16, copy.srcXInBytes = 4, copy.srcY = 1;
  copy.dstDevice = p.driverTo, copy.dstPitch = 32, copy.dstXInBytes = 8;
  copy.WidthInBytes = 8, copy.Height = 2;
  return copy;
}

// The same rows in two slices, of 4 rows in the source and 2 in the destination.
template <class Description>
static Description driverBox(const Pair& p) {
  Description copy = driverRows<Description>(p);
  copy.srcHeight = 4, copy.dstHeight = 2, copy.Depth = 2;
  return copy;
}

static CUDA_MEMCPY3D_PEER driverPeerBox(const Pair& p) {
  CUDA_MEMCPY3D_PEER copy = driverBox<CUDA_MEMCPY3D_PEER>(p);
  copy.srcContext = copy.dstContext = context;
  return copy;
}

template <class Description>
static Description box(const Pair& p) {
  Description copy = {};
  copy.srcPtr = make_cudaPitchedPtr(p.from, 16, 16, 4), copy.srcPos = make_cudaPos(4, 1, 0);
  copy.dstPtr = make_cudaPitchedPtr(p.to, 32, 32, 2), copy.dstPos = make_cudaPos(8, 0, 0);
  copy.extent = make_cudaExtent(8, 2, 2);
  return copy;
}

static cudaMemcpy3DParms deviceBox(const Pair& p) {
  cudaMemcpy3DParms copy = box<cudaMemcpy3DParms>(p);
  copy.kind = cudaMemcpyDeviceToDevice;
  return copy;
}

template <class Value>
static const Value* addressOf(const Value& temporary) {
  return &temporary;
}

static void rowsAndBoxes() {
  COPIES(cuMemcpy2DAsync(addressOf(driverRows<CUDA_MEMCPY2D>(p)), stream), 4, 11, 110);
  COPIES(cuMemcpy2DUnaligned(addressOf(driverRows<CUDA_MEMCPY2D>(p))), 4, 11, 110);
  COPIES(cuMemcpy3D(addressOf(driverBox<CUDA_MEMCPY3D>(p))), 8, 27, 126);
  COPIES(cuMemcpy3DAsync(addressOf(driverBox<CUDA_MEMCPY3D>(p)), stream), 8, 27, 126);
  COPIES(cuMemcpy3DPeer(addressOf(driverPeerBox(p))), 8, 27, 126);
  COPIES(cuMemcpy3DPeerAsync(addressOf(driverPeerBox(p)), stream), 8, 27, 126);
  COPIES(cuMemcpy3DPeer(addressOf(driverBox<CUDA_MEMCPY3D_PEER>(p))), 8, 27, 126);
  COPIES(cudaMemcpy3D(addressOf(deviceBox(p))), 8, 27, 126);
  COPIES(cudaMemcpy3DAsync(addressOf(deviceBox(p)), stream), 8, 27, 126);
  COPIES(cudaMemcpy3DPeer(addressOf(box<cudaMemcpy3DPeerParms>(p))), 8, 27, 126);
  COPIES(cudaMemcpy3DPeerAsync(addressOf(box<cudaMemcpy3DPeerParms>(p)), stream), 8, 27, 126);
}

static void badBoxes() {
  const Pair p;
  cudaMemcpy3DParms copy = deviceBox(p);
  copy.extent.width = 20;
  EQUAL(cudaMemcpy3D(&copy), cudaErrorInvalidPitchValue);
  copy = deviceBox(p), copy.extent.depth = 5;
  EQUAL(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
  copy = deviceBox(p), copy.srcPtr.ptr = nullptr;
  EQUAL(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
  CUDA_MEMCPY2D rows = driverRows<CUDA_MEMCPY2D>(p);
  rows.WidthInBytes = 20;
  EQUAL(cuMemcpy2D(&rows), CUDA_ERROR_INVALID_VALUE);
  int host[64];
  rows = driverRows<CUDA_MEMCPY2D>(p), rows.srcDevice = (CUdeviceptr)host;
  EQUAL(cuMemcpy2D(&rows), CUDA_ERROR_INVALID_VALUE);
}

int main() {
  OK(cudaStreamCreate(&stream));
  OK(cuCtxGetCurrent(&context));
  lines();
  symbols();
  rowsAndBoxes();
  badBoxes();
  return finish();
}
