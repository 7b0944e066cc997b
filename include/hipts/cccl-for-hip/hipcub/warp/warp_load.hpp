#pragma once

#include <cub/warp/warp_load.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
