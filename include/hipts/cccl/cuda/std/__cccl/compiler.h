// Every header of CCCL 3 starts with this one, which finds out what the compiler is.
#pragma once

#include <hipts/cccl/environment.h>

#include <hipts/cccl/as_clang.h>
#include_next <cuda/std/__cccl/compiler.h>
#include <hipts/cccl/as_before.h>
