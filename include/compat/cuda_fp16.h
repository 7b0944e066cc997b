#pragma once

#include <hipts/half.h>
