#pragma once

#include <cub/device/device_merge_sort.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
