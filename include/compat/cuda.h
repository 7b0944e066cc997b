#pragma once

#include <hipts/runtime.h>

#ifdef HIPTS_PROGRAM
#include <hipts/host/driver.h>
#endif
