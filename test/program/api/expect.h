// Checks for programs that test the host API. They print only what is wrong, and at the end how many checks ran.
#pragma once

#include <stdio.h>

static int checks;

static void expectEqual(long long actual, long long expected, const char* what, int line) {
  checks++;
  if (actual == expected) return;
  printf("line %d: %s is %lld, not %lld\n", line, what, actual, expected);
  fflush(stdout);
}

#define EQUAL(actual, expected) expectEqual((long long)(actual), (long long)(expected), #actual, __LINE__)
#define TRUE(condition) EQUAL(!!(condition), 1)
#define OK(call) EQUAL(call, 0)

static int finish(void) {
  printf("%d checks\n", checks);
  return 0;
}
