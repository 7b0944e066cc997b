#pragma once

#include <cub/thread/thread_store.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
