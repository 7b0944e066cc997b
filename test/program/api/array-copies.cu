// Every function that copies to, from and between texture arrays.
#include "values.h"

static cudaStream_t stream;
static const int host[8] = {1, 2, 3, 4, 5, 6, 7, 8};

// Rows of four zeros. A height of 0 makes a 1-D array.
static cudaArray_t zeros(int height) {
  const int texels[8] = {};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t array;
  OK(cudaMallocArray(&array, &format, 4, height));
  OK(cudaMemcpy2DToArray(array, 0, 0, texels, 16, 16, height ? height : 1, cudaMemcpyHostToDevice));
  return array;
}

// The texels as the digits of one number.
static int digitsOf(cudaArray_t array, int rows) {
  int texels[8], digits = 0;
  OK(cudaMemcpy2DFromArray(texels, 16, array, 0, 0, 16, rows, cudaMemcpyDeviceToHost));
  for (int index = 0; index < 4 * rows; index++) digits = digits * 10 + texels[index];
  return digits;
}

static void rows() {
  const cudaArray_t first = zeros(2), second = zeros(2);
  int back[2] = {};
  OK(cudaMemcpy2DToArrayAsync(first, 4, 0, host, 16, 8, 2, cudaMemcpyHostToDevice, stream));
  EQUAL(digitsOf(first, 2), 1200560);
  OK(cudaMemcpy2DFromArrayAsync(back, 4, first, 8, 0, 4, 2, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(back[0] * 10 + back[1], 26);
  OK(cudaMemcpy2DArrayToArray(second, 0, 0, first, 4, 1, 8, 1));
  EQUAL(digitsOf(second, 2), 56000000);
  EQUAL(cudaMemcpy2DArrayToArray(second, 12, 0, first, 0, 0, 8, 1), cudaErrorInvalidValue);
  EQUAL(cudaMemcpy2DToArray(first, 0, 0, host, 16, 8, 1, cudaMemcpyDeviceToHost), cudaErrorInvalidMemcpyDirection);
  EQUAL(cudaMemcpy2DFromArray(back, 4, first, 0, 0, 8, 2, cudaMemcpyDeviceToHost), cudaErrorInvalidPitchValue);
}

// These copies run on from the end of one row to the start of the next.
static void runs() {
  const cudaArray_t first = zeros(2), second = zeros(2);
  int back[3] = {};
  OK(cudaMemcpyToArray(first, 8, 0, host, 12, cudaMemcpyHostToDevice));
  OK(cudaMemcpyToArrayAsync(first, 12, 1, host + 7, 4, cudaMemcpyHostToDevice, stream));
  EQUAL(digitsOf(first, 2), 123008);
  OK(cudaMemcpyFromArrayAsync(back, first, 12, 0, 8, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(back[0] * 10 + back[1], 23);
  OK(cudaMemcpyArrayToArray(second, 4, 0, first, 8, 0, 24));
  EQUAL(digitsOf(second, 2), 1230080);
  EQUAL(cudaMemcpyToArray(first, 8, 1, host, 12, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EQUAL(cudaMemcpyArrayToArray(second, 8, 1, first, 0, 0, 12), cudaErrorInvalidValue);
}

static void ofTheDriver() {
  const CUarray first = (CUarray)zeros(0), second = (CUarray)zeros(0);
  const CUdeviceptr device = (CUdeviceptr)counting(2, 8);
  int back[2] = {};
  OK(cuMemcpyHtoA(first, 0, host, 8));
  OK(cuMemcpyHtoAAsync(first, 8, host + 4, 4, stream));
  OK(cuMemcpyDtoA(first, 12, device + 4, 4));
  EQUAL(digitsOf((cudaArray_t)first, 1), 1259);
  OK(cuMemcpyAtoA(second, 0, first, 8, 8));
  EQUAL(digitsOf((cudaArray_t)second, 1), 5900);
  OK(cuMemcpyAtoH(back, first, 4, 4));
  OK(cuMemcpyAtoHAsync(back + 1, first, 8, 4, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(back[0] * 10 + back[1], 25);
  OK(cuMemcpyAtoD(device, first, 4, 4));
  EQUAL(at(device), 2);
  EQUAL(cuMemcpyHtoA(first, 12, host, 8), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemcpyAtoA(second, 12, first, 0, 8), CUDA_ERROR_INVALID_VALUE);
}

// With an array at either end, the extent counts texels.
static void boxes() {
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr((void*)host, 16, 4, 2);
  copy.dstArray = zeros(2), copy.dstPos = make_cudaPos(1, 0, 0);
  copy.extent = make_cudaExtent(3, 2, 1);
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  EQUAL(digitsOf(copy.dstArray, 2), 1230567);
  copy.dstPtr = make_cudaPitchedPtr(counting(8), 16, 4, 2);
  EQUAL(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
}

int main() {
  OK(cudaStreamCreate(&stream));
  rows();
  runs();
  ofTheDriver();
  boxes();
  return finish();
}
