#pragma once

#include <cuda_runtime_api.h>

#include <hipts/host/annotations.h>
