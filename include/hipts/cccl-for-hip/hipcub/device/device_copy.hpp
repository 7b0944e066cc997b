#pragma once

#include <cub/device/device_copy.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
