// Host code that C++ leaves undefined, and that works because nvcc does not optimise it by default.
#include <cstdio>

int calls;

int returnsNothing(int value) {
  if (value < 0) return 0;
  calls++;
}

struct Node {
  int value;
  __attribute__((noinline)) int valueOr(int otherwise) { return this != nullptr ? value : otherwise; }
};

__attribute__((noinline)) void ignore(int) { calls++; }

int main(int argc, char**) {
  ignore(returnsNothing(argc));
  if (returnsNothing(argc))
    calls++;
  else
    calls++, ignore(0), calls--;
  int never;
  ignore(never);
  if (never)
    ignore(1);
  else
    ignore(2);
  Node node{4};
  int seed = argc * 3;
  seed = seed * 1103515245 + 12345;
  printf("%d calls, %d, %d\n", calls, (argc > 1 ? &node : nullptr)->valueOr(-1), seed % 100);
}
