#pragma once

#include <cub/block/block_adjacent_difference.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
