#if !defined(HIPTS_CPU) && __has_include_next(<cusparse.h>)
#include_next <cusparse.h>
#else
#error "hipts does not support cuSPARSE"
#endif
