#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
