// What the runtime headers of both vendors give, unless a file is to see only one vendor's names: see spellings.h.
#pragma once

#include "device.h"
#include "spellings.h"

#ifndef __HIPTS_VENDORS_API
#include "version.h"
#endif
#ifdef __HIPTS_MERGED_API
#include "host/merged.h"
#endif
