#pragma once

#include <cub/warp/warp_exchange.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
