// From here to exact_end.h, clang rounds each operation as written, whatever the kernel's own options are.
#pragma clang fp contract(off) reassociate(off) reciprocal(off)
