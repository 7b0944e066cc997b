#include "api.h"

static __global__ void kernel(int* values) { values[threadIdx.x] = triple(values[threadIdx.x]); }

void tripleAll(int* values, int count) { kernel<<<1, count>>>(values); }
