#pragma once

#include <hipts/runtime.h>
