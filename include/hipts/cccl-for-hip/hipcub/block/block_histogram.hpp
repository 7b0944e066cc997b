#pragma once

#include <cub/block/block_histogram.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
