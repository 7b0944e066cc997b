#pragma once

#include <cub/warp/warp_store.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
