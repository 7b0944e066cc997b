// hipCUB is CUB under another name, with the small parts that CUB dropped in version 3.
#pragma once

#include <hip/hip_runtime.h>

#include <cub/thread/thread_operators.cuh>
#include <cub/util_ptx.cuh>
#include <cub/version.cuh>

#define HIPCUB_VERSION 300300
#define HIPCUB_VERSION_MAJOR 3
#define HIPCUB_VERSION_MINOR 3
#define HIPCUB_VERSION_PATCH 0
#define HIPCUB_WARP_THREADS 32
#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS 32
#define HIPCUB_HOST __host__
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST_DEVICE __host__ __device__
#define HIPCUB_FORCEINLINE __forceinline__
#define HIPCUB_RUNTIME_FUNCTION __host__
#define HipcubDebug(status) ::hipcub::Debug((hipError_t)(status), __FILE__, __LINE__)

namespace hipcub {
using namespace ::cub;
}

#if CUB_VERSION >= 300000
#include <cuda/functional>
#include <cuda/std/functional>

namespace hipcub {
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;

__HIPTS_DEVICE unsigned LaneId() { return __lane_id(); }
__HIPTS_DEVICE unsigned WarpId() { return RowMajorTid(blockDim.x, blockDim.y, blockDim.z) / HIPCUB_WARP_THREADS; }
__HIPTS_DEVICE unsigned LaneMaskLt() { return (1u << LaneId()) - 1; }
__HIPTS_DEVICE unsigned LaneMaskLe() { return (2u << LaneId()) - 1; }
__HIPTS_DEVICE unsigned LaneMaskGt() { return ~LaneMaskLe(); }
__HIPTS_DEVICE unsigned LaneMaskGe() { return ~LaneMaskLt(); }
__HIPTS_DEVICE void CTA_SYNC() { __syncthreads(); }
__HIPTS_DEVICE void WARP_SYNC(unsigned lanes) { __syncwarp(lanes); }
}  // namespace hipcub
#endif
