#pragma once

#include <cub/block/block_reduce.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
