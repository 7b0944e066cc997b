#pragma once

#include <cub/device/device_run_length_encode.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
