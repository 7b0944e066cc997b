#if !defined(HIPTS_CPU) && __has_include_next(<hipcub/hipcub.hpp>)
#include_next <hipcub/hipcub.hpp>
#else
#error "hipts does not support hipCUB"
#endif
