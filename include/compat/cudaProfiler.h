#pragma once

#include <hipts/host/cuda_driver.h>
