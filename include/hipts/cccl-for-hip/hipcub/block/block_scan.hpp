#pragma once

#include <cub/block/block_scan.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
