#pragma once

#include <cub/block/block_merge_sort.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
