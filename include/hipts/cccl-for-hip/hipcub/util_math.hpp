#pragma once

#include <cub/util_math.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
