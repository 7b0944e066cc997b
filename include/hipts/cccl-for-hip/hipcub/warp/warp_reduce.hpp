#pragma once

#include <cub/warp/warp_reduce.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
