#pragma once

#include <cub/device/device_merge.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
