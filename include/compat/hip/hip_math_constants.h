#pragma once

#include <hipts/math_constants.h>
