#pragma once

#include <cub/device/device_memcpy.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
