// A function that NVIDIA's driver gives every kernel, and that a program declares for itself if it wants to call it.
// It uses the hostcall channel, so src/toolkit/dialect/system-calls.ts adds it only to a module that does.
extern "C" __device__ __attribute__((weak, nodebug, noreturn)) void __assertfail(const char* message, const char* file,
                                                                                 unsigned line, const char* function,
                                                                                 size_t) {
  __assert_fail<0>(message, file, line, function);
}
