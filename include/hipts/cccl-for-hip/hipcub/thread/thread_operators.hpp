#pragma once

#include <cub/thread/thread_operators.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
