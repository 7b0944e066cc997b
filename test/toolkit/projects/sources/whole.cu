// Both other files as one, for builds that do not link device code.
#include "kernel.cu"
#include "triple.cu"
