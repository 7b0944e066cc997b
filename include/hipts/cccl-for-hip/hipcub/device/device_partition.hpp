#pragma once

#include <cub/device/device_partition.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
