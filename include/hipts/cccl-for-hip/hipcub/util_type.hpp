#pragma once

#include <cub/util_type.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
