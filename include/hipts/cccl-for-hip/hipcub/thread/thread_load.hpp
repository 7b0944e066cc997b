#pragma once

#include <cub/thread/thread_load.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
