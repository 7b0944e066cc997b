#pragma once

#include <cub/block/block_shuffle.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
