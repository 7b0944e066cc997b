// Prints the status of each of some calls that the CPU device refuses.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdio.h>

#define SHOW(call) printf("%d ", (int)(call))

int main(void) {
  const struct cudaChannelFormatDesc video = {8, 8, 8, 0, cudaChannelFormatKindNV12};
  CUexecAffinityParam affinity = {CU_EXEC_AFFINITY_TYPE_SM_COUNT};
  const void* table;
  CUtexref reference;
  cudaArray_t array;
  CUcontext context;
  CUmodule module;
  SHOW(cudaImportExternalMemory(NULL, NULL));
  SHOW(cudaGetLastError());
  SHOW(cuTexRefCreate(&reference));
  SHOW(cuGetExportTable(&table, &(CUuuid){{0}}));
  SHOW(cudaMallocArray(&array, &video, 16, 16, 0));
  SHOW(cuCtxCreate(&context, &(CUctxCreateParams){&affinity, 1}, 0, 0));
  SHOW(cuModuleLoadData(&module, "//\n// Made for a GPU\n//\n\n.version 9.0\n.target sm_80\n.address_size 64\n"));
  SHOW(cuModuleLoadData(&module, "\177ELF\2\1\1"));
  SHOW(cuModuleLoadFatBinary(&module, (const unsigned[]){0xba55ed50, 0x100001, 0, 0}));

  nvrtcProgram program;
  char log[400] = "";
  nvrtcCreateProgram(&program, "", NULL, 0, NULL, NULL);
  printf("%d\n", nvrtcCompileProgram(program, 1, (const char*[]){"-dlto"}));
  nvrtcGetProgramLog(program, log);
  fputs(log, stderr);
  return 0;
}
