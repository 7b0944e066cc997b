#if !defined(HIPTS_CPU) && __has_include_next(<npp.h>)
#include_next <npp.h>
#else
#error "hipts does not support NPP"
#endif
