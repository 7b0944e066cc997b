#pragma once

#include <cub/device/device_segmented_reduce.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
