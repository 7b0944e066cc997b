#pragma once

#include <thrust/system/cuda/error.h>
