#include <cstdio>

#include "api.h"

int main() {
  int* values = nullptr;
  if (API(MallocManaged)(&values, 2 * sizeof(int)) != 0) return 1;
  values[0] = 1, values[1] = 14;
  tripleAll(values, 2);
  if (API(DeviceSynchronize)() != 0) return 2;
  std::printf("%d %d\n", values[0], values[1]);
}
