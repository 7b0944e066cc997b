#pragma once

#include <cub/device/device_select.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
