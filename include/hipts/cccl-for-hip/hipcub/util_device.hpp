#pragma once

#include <cub/util_device.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
