#pragma once

#include <cub/device/device_scan.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
