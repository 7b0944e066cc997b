#pragma once

#include <cub/device/device_reduce.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
