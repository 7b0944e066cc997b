#pragma once

#include <cub/block/block_radix_sort.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
