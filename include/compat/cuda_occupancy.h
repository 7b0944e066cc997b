#pragma once

#include <cuda_runtime.h>

#include <hipts/host/occupancy_calculator.h>
