#pragma once

#include <cub/iterator/cache_modified_output_iterator.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
