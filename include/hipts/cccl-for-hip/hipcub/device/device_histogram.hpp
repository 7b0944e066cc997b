#pragma once

#include <cub/device/device_histogram.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
