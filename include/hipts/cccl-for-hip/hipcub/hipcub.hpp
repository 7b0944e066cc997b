#pragma once

#include <cub/cub.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
#include <hipts/cccl-for-hip/iterators.h>
