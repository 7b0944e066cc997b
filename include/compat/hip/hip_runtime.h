#pragma once

#include "hip_runtime_api.h"
#include <hipts/hip_macros.h>
