// The ABI of NVRTC 13.0. api.ts explains how to read it.
import type { ApiText } from "./api.js";

export const nvrtc: ApiText = {
  status: "nvrtcResult",
  types: `
nvrtcResult{,}: enum NVRTC_SUCCESS
  NVRTC_ERROR_{OUT_OF_MEMORY,PROGRAM_CREATION_FAILURE,INVALID_INPUT,INVALID_PROGRAM,INVALID_OPTION,COMPILATION}
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE
  NVRTC_ERROR_NO_{NAME_EXPRESSIONS_AFTER_COMPILATION,LOWERED_NAMES_BEFORE_COMPILATION}
  NVRTC_ERROR_{NAME_EXPRESSION_NOT_VALID,INTERNAL_ERROR,TIME_FILE_WRITE_FAILED,NO_PCH_CREATE_ATTEMPTED}
  NVRTC_ERROR_{PCH_CREATE_HEAP_EXHAUSTED,PCH_CREATE,CANCELLED,TIME_TRACE_FILE_WRITE_FAILED}
nvrtcProgram: _nvrtcProgram*`,
  functions: `
nvrtcGetErrorString: nvrtcResult -> const char*
nvrtcVersion: int*, int*
nvrtcGetNumSupportedArchs: int*
nvrtcGetSupportedArchs: int*
nvrtcCreateProgram: nvrtcProgram*, const char*, const char*, int, const char* const*, const char* const*
nvrtcDestroyProgram: nvrtcProgram*
nvrtcCompileProgram: nvrtcProgram, int, const char* const*
nvrtcGetPTXSize: nvrtcProgram, size_t*
nvrtcGetPTX: nvrtcProgram, char*
nvrtcGetCUBINSize: nvrtcProgram, size_t*
nvrtcGetCUBIN: nvrtcProgram, char*
nvrtcGetLTOIRSize: nvrtcProgram, size_t*
nvrtcGetLTOIR: nvrtcProgram, char*
nvrtcGetOptiXIRSize: nvrtcProgram, size_t*
nvrtcGetOptiXIR: nvrtcProgram, char*
nvrtcGetProgramLogSize: nvrtcProgram, size_t*
nvrtcGetProgramLog: nvrtcProgram, char*
nvrtcAddNameExpression: nvrtcProgram, const char*
nvrtcGetLoweredName: nvrtcProgram, const char*, const char**
nvrtcGetPCHHeapSize: size_t*
nvrtcSetPCHHeapSize: size_t
nvrtcGetPCHCreateStatus: nvrtcProgram
nvrtcGetPCHHeapSizeRequired: nvrtcProgram, size_t*
nvrtcSetFlowCallback: nvrtcProgram, int(void*, void*), void*`,
  symbolVersions: "libnvrtc.so.13: *",
};
