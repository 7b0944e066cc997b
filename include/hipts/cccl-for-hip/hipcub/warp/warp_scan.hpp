#pragma once

#include <cub/warp/warp_scan.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
