#pragma once

#include <hipts/host/nvml.h>
