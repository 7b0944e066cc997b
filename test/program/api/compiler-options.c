// NVRTC's options. Each source compiles only if its option has had the effect that it should.
#include <nvrtc.h>
#include <string.h>

#include "expect.h"

static char log[8192];

static nvrtcResult compile(const char* source, const char* option, const char* other) {
  nvrtcProgram program;
  size_t bytes = 1;
  OK(nvrtcCreateProgram(&program, source, "k.cu", 1, (const char*[]){"#define FIRST 1"}, (const char*[]){"first.h"}));
  const nvrtcResult result = nvrtcCompileProgram(program, other ? 2 : 1, (const char*[]){option, other});
  OK(nvrtcGetProgramLogSize(program, &bytes));
  if (bytes <= sizeof log) OK(nvrtcGetProgramLog(program, log));
  if (result == NVRTC_SUCCESS) {
    OK(nvrtcGetLTOIRSize(program, &bytes) || bytes || nvrtcGetOptiXIRSize(program, &bytes) || bytes);
    OK(nvrtcGetLTOIR(program, log + sizeof log - 1) || nvrtcGetOptiXIR(program, log + sizeof log - 1));
    EQUAL(nvrtcGetPCHCreateStatus(program), NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);
  }
  OK(nvrtcDestroyProgram(&program));
  return result;
}

int main(void) {
  const char* concepts = "template <class T> concept Any = true;\n__global__ void k() { static_assert(Any<int>); }";
  OK(compile(concepts, "--std=c++20", NULL));
  EQUAL(compile(concepts, "-std=c++17", NULL), NVRTC_ERROR_COMPILATION);
  OK(compile("static_assert(FIRST == 1 && __LINE__ == 1, \"\");", "--pre-include=first.h", "-std=c++11"));
  OK(compile("static_assert(__CUDA_ARCH__ == 750, \"\");", "-arch=sm_75", "--maxrregcount=32"));
  EQUAL(log[0], 0);
  OK(compile("#ifdef GONE\n#error\n#endif", "-DGONE=2", "--undefine-macro=GONE"));
  OK(compile("int one() { return 1; }\n__global__ void k(int* p) { *p = one(); }", "-default-device", "-lineinfo"));

  OK(compile("template <int> __global__ void k() {}\ntemplate __global__ void k<1>();", "-default-device", NULL));

  const char* warned = "__device__ int f(int x) { if (x) return 1; }";
  OK(compile(warned, "-restrict", NULL));
  TRUE(strstr(log, "warning"));
  OK(compile(warned, "-w", NULL));
  EQUAL(log[0], 0);

  EQUAL(compile("\n#include <absent.h>", "-I.", NULL), NVRTC_ERROR_COMPILATION);
  TRUE(strstr(log, "k.cu(2): catastrophic error: ") == log && strstr(log, " open source file \"absent.h\""));

  const char* const refused[] = {"-O3", "--std=c++98", "--ftz=maybe", "-arch=gfx90a", "-ffast-math"};
  for (size_t index = 0; index < sizeof refused / sizeof *refused; index++) {
    EQUAL(compile("", refused[index], NULL), NVRTC_ERROR_INVALID_OPTION);
    TRUE(log[0]);
  }
  return finish();
}
