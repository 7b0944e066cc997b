#pragma once

#include <cub/device/device_segmented_sort.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
