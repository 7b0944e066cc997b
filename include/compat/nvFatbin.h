#pragma once

#include <hipts/spellings.h>

#if defined(__HIPTS_VENDORS_API) || defined(__HIPTS_MERGED_API)
#include <hipts/host/fat_binaries.h>
#endif
