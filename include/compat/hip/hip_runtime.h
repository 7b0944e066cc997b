#pragma once

#include <hipts/runtime.h>
#include <hipts/hip_macros.h>
