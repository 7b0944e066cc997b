#pragma once

#include <hipts/cccl-for-hip/iterators.h>
