#pragma once

#include <cub/util_ptx.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
