#pragma once

#include <hipts/complex.h>
