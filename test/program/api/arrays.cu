// Making, describing and freeing texture arrays, in the runtime's way and in the driver's.
#include "values.h"

static const cudaChannelFormatDesc format = cudaCreateChannelDesc<ushort2>();

// The width, the height and the depth, as two decimal digits each.
static size_t sizeOf(cudaArray_t array) {
  cudaExtent extent;
  OK(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
  return extent.width * 10000 + extent.height * 100 + extent.depth;
}

static void ofTheRuntime() {
  cudaArray_t array;
  cudaChannelFormatDesc read;
  unsigned flags;
  OK(cudaMalloc3DArray(&array, &format, make_cudaExtent(16, 8, 3), cudaArrayLayered));
  EQUAL(sizeOf(array), 160803);
  OK(cudaArrayGetInfo(nullptr, nullptr, &flags, array));
  EQUAL(flags, cudaArrayLayered);
  OK(cudaGetChannelDesc(&read, array));
  TRUE(read.x == 16 && read.y == 16 && read.z == 0 && read.f == cudaChannelFormatKindUnsigned);
  OK(cudaFreeArray(array));
  OK(cudaFreeArray(nullptr));

  const cudaChannelFormatDesc threeChannels = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
  EQUAL(cudaMallocArray(&array, &threeChannels, 4, 4), cudaErrorInvalidChannelDescriptor);
  EQUAL(cudaMallocArray(&array, &format, 1 << 20, 4), cudaErrorInvalidValue);
  EQUAL(cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 4, 6), cudaArrayCubemap), cudaErrorInvalidValue);
  EQUAL(cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 0, 2)), cudaErrorInvalidValue);
  EQUAL(cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 8, 2), cudaArrayTextureGather), cudaErrorInvalidValue);
  EQUAL(cudaGetChannelDesc(&read, nullptr), cudaErrorInvalidResourceHandle);
}

static void mipmaps() {
  cudaMipmappedArray_t mipmap;
  cudaArray_t level;
  OK(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(16, 4, 0), 4));
  OK(cudaGetMipmappedArrayLevel(&level, mipmap, 1));
  EQUAL(sizeOf(level), 80200);
  OK(cudaGetMipmappedArrayLevel(&level, mipmap, 3));
  EQUAL(sizeOf(level), 20100);
  EQUAL(cudaGetMipmappedArrayLevel(&level, mipmap, 4), cudaErrorInvalidValue);
  OK(cudaFreeMipmappedArray(mipmap));
  OK(cudaFreeMipmappedArray(nullptr));
}

static void ofTheDriver() {
  CUarray array;
  CUmipmappedArray mipmap;
  CUDA_ARRAY_DESCRIPTOR flat = {12, 5, CU_AD_FORMAT_HALF, 4}, readFlat;
  CUDA_ARRAY3D_DESCRIPTOR deep = {8, 4, 2, CU_AD_FORMAT_SIGNED_INT8, 1, CUDA_ARRAY3D_SURFACE_LDST}, read;
  OK(cuArrayCreate(&array, &flat));
  OK(cuArrayGetDescriptor(&readFlat, array));
  TRUE(readFlat.Width == 12 && readFlat.Height == 5 && readFlat.Format == flat.Format && readFlat.NumChannels == 4);
  OK(cuArrayDestroy(array));
  flat.NumChannels = 3;
  EQUAL(cuArrayCreate(&array, &flat), CUDA_ERROR_INVALID_VALUE);

  OK(cuArray3DCreate(&array, &deep));
  OK(cuArray3DGetDescriptor(&read, array));
  TRUE(read.Depth == 2 && read.Format == deep.Format && read.Flags == deep.Flags);
  OK(cuArrayDestroy(array));
  EQUAL(cuArrayDestroy(nullptr), CUDA_ERROR_INVALID_HANDLE);

  OK(cuMipmappedArrayCreate(&mipmap, &deep, 3));
  OK(cuMipmappedArrayGetLevel(&array, mipmap, 2));
  EQUAL(sizeOf((cudaArray_t)array), 20101);
  EQUAL(cuMipmappedArrayGetLevel(&array, mipmap, 3), CUDA_ERROR_INVALID_VALUE);
  OK(cuMipmappedArrayDestroy(mipmap));
}

int main() {
  ofTheRuntime();
  mipmaps();
  ofTheDriver();
  return finish();
}
