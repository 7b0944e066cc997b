#pragma once

#include <hipts/hip_small_floats.h>
