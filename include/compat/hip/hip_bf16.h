#pragma once

#include <hipts/bfloat16.h>
