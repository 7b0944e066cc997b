// The ABI of hiprtc 6.3. api.ts explains how to read it.
import type { ApiText } from "./api.js";

export const hiprtc: ApiText = {
  status: "hiprtcResult",
  types: `
hiprtcResult{,}: enum HIPRTC_SUCCESS
  HIPRTC_ERROR_{OUT_OF_MEMORY,PROGRAM_CREATION_FAILURE,INVALID_INPUT,INVALID_PROGRAM,INVALID_OPTION,COMPILATION}
  HIPRTC_ERROR_{BUILTIN_OPERATION_FAILURE,NO_NAME_EXPRESSIONS_AFTER_COMPILATION}
  HIPRTC_ERROR_{NO_LOWERED_NAMES_BEFORE_COMPILATION,NAME_EXPRESSION_NOT_VALID,INTERNAL_ERROR,LINKING=100}
hiprtcJIT_option{,}: enum
  HIPRTC_JIT_{MAX_REGISTERS,THREADS_PER_BLOCK,WALL_TIME,INFO_LOG_BUFFER,INFO_LOG_BUFFER_SIZE_BYTES}
  HIPRTC_JIT_ERROR_LOG_BUFFER{,_SIZE_BYTES}
  HIPRTC_JIT_{OPTIMIZATION_LEVEL,TARGET_FROM_HIPCONTEXT,TARGET,FALLBACK_STRATEGY,GENERATE_DEBUG_INFO,LOG_VERBOSE}
  HIPRTC_JIT_{GENERATE_LINE_INFO,CACHE_MODE,NEW_SM3X_OPT,FAST_COMPILE} HIPRTC_JIT_GLOBAL_SYMBOL_{NAMES,ADDRESS,COUNT}
  HIPRTC_JIT_{LTO,FTZ,PREC_DIV,PREC_SQRT,FMA,NUM_OPTIONS,IR_TO_ISA_OPT_EXT=0x2710,IR_TO_ISA_OPT_COUNT_EXT}
hiprtcJITInputType{,}: enum HIPRTC_JIT_INPUT_{CUBIN,PTX,FATBINARY,OBJECT,LIBRARY,NVVM} HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES
  HIPRTC_JIT_INPUT_LLVM_{BITCODE=100,BUNDLED_BITCODE,ARCHIVES_OF_BUNDLED_BITCODE} HIPRTC_JIT_NUM_INPUT_TYPES=9
hiprtcLinkState: ihiprtcLinkState*
hiprtcProgram: _hiprtcProgram*`,
  functions: `
hiprtcGetErrorString: hiprtcResult -> const char*
hiprtcVersion: int*, int*
hiprtcAddNameExpression: hiprtcProgram, const char*
hiprtcCompileProgram: hiprtcProgram, int, const char* const*
hiprtcCreateProgram: hiprtcProgram*, const char*, const char*, int, const char* const*, const char* const*
hiprtcDestroyProgram: hiprtcProgram*
hiprtcGetLoweredName: hiprtcProgram, const char*, const char**
hiprtcGetProgramLog: hiprtcProgram, char*
hiprtcGetProgramLogSize: hiprtcProgram, size_t*
hiprtcGetCode: hiprtcProgram, char*
hiprtcGetCodeSize: hiprtcProgram, size_t*
hiprtcGetBitcode: hiprtcProgram, char*
hiprtcGetBitcodeSize: hiprtcProgram, size_t*
hiprtcLinkCreate: uint, hiprtcJIT_option*, void**, hiprtcLinkState*
hiprtcLinkAddFile: hiprtcLinkState, hiprtcJITInputType, const char*, uint, hiprtcJIT_option*, void**
hiprtcLinkAddData: hiprtcLinkState, hiprtcJITInputType, void*, size_t, const char*, uint, hiprtcJIT_option*, void**
hiprtcLinkComplete: hiprtcLinkState, void**, size_t*
hiprtcLinkDestroy: hiprtcLinkState`,
};
