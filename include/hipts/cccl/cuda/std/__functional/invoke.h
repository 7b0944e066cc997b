// In version 3.0, this header tests for nvcc by itself, and then asks it about lambdas with built-ins of its own.
#pragma once

#include <hipts/cccl/as_clang.h>
#include_next <cuda/std/__functional/invoke.h>
#include <hipts/cccl/as_before.h>
