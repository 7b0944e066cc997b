#pragma once

#include <cub/block/block_discontinuity.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
