#pragma once

#include <cub/warp/warp_merge_sort.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
