#pragma once

#include <cub/block/block_exchange.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
