#pragma once

#include <cub/device/device_adjacent_difference.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
