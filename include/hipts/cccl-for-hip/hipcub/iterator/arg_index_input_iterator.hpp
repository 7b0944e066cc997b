#pragma once

#include <cub/iterator/arg_index_input_iterator.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
