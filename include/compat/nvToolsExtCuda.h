#pragma once

#include <cuda.h>

#include <hipts/host/annotations.h>
