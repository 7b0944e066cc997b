#pragma once

#include <cub/thread/thread_reduce.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
