#pragma once

#include <hipts/host/cuda_runtime.h>
