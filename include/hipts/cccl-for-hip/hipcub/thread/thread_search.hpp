#pragma once

#include <cub/thread/thread_search.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
