#pragma once

#include <cub/block/block_radix_rank.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
