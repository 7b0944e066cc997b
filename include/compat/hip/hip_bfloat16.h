#pragma once

#include <hipts/bfloat16.h>
#include <hipts/hip_bfloat16.h>
