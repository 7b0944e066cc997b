#pragma once

#include <hipts/cuda_small_floats.h>
