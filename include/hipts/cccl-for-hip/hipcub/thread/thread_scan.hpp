#pragma once

#include <cub/thread/thread_scan.cuh>
#include <hipts/cccl-for-hip/hipcub.h>
