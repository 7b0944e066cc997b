#pragma once

#include <cub/util_allocator.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
