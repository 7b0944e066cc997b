#pragma once

#include <cub/config.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
