#pragma once

#include <hipts/host/generated/cuda_typedefs.h>
