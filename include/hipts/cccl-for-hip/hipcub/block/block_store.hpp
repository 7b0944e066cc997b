#pragma once

#include <cub/block/block_store.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
