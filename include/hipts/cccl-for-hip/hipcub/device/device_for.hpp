#pragma once

#include <cub/device/device_for.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
