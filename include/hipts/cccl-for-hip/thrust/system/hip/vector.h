#pragma once

#include <thrust/system/cuda/vector.h>
