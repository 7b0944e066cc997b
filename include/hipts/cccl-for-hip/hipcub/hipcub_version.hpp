#pragma once

#include <cub/version.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
