// What the runtime headers of both vendors give: the device language and, in a whole program, the host API.
#pragma once

#include "device.h"
#include "version.h"

#ifdef HIPTS_PROGRAM
#include "host/runtime.h"
#endif
