// hiprtc, which needs none of HIP's other headers.
#pragma once

#include "../spellings.h"

#ifdef __HIPTS_VENDORS_API
#include <stdlib.h>

#include "generated/hiprtc.h"
#else
#include "../runtime.h"
#endif
