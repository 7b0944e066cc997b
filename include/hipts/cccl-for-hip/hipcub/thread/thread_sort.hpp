#pragma once

#include <cub/thread/thread_sort.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
