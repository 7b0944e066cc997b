#pragma once

#include <cub/block/block_load.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
