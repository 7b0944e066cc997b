// NVTX's marks, ranges, domains and names. They are for a profiler to hear, and with none attached they do nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

// Defines a function's two forms, for narrow and for wide text. Its last parameter is that text.
#define __HIPTS_WITH_TEXT(Result, name, body) \
  static __inline__ Result name##A(const char* _text) body static __inline__ Result name##W(const wchar_t* _text) body
#define __HIPTS_NAMES(Result, name, body, ...)                     \
  static __inline__ Result name##A(__VA_ARGS__, const char* _text) \
      body static __inline__ Result name##W(__VA_ARGS__, const wchar_t* _text) body

// clang-format off
__HIPTS_WITH_TEXT(void, nvtxMark, {})
__HIPTS_WITH_TEXT(int, nvtxRangePush, { return NVTX_NO_PUSH_POP_TRACKING; })
__HIPTS_WITH_TEXT(nvtxRangeId_t, nvtxRangeStart, { return 0; })
__HIPTS_WITH_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, { return NULL; })
__HIPTS_NAMES(nvtxStringHandle_t, nvtxDomainRegisterString, { return NULL; }, nvtxDomainHandle_t _domain)
__HIPTS_NAMES(void, nvtxDomainNameCategory, {}, nvtxDomainHandle_t _domain, uint32_t _category)
__HIPTS_NAMES(void, nvtxNameCategory, {}, uint32_t _category)
__HIPTS_NAMES(void, nvtxNameOsThread, {}, uint32_t _thread)
__HIPTS_NAMES(void, nvtxNameCuDevice, {}, int _device)
__HIPTS_NAMES(void, nvtxNameCuContext, {}, const void* _context)
__HIPTS_NAMES(void, nvtxNameCuStream, {}, const void* _stream)
__HIPTS_NAMES(void, nvtxNameCuEvent, {}, const void* _event)
__HIPTS_NAMES(void, nvtxNameCudaDevice, {}, int _device)
__HIPTS_NAMES(void, nvtxNameCudaStream, {}, const void* _stream)
__HIPTS_NAMES(void, nvtxNameCudaEvent, {}, const void* _event)
// clang-format on

static __inline__ void nvtxInitialize(const void* _reserved) {}
static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t* _event) {}
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t* _event) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* _event) { return 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t _range) {}

static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t _domain) {}
static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t _domain, const nvtxEventAttributes_t* _event) {}
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t _domain, const nvtxEventAttributes_t* _event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t _domain) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t _domain,
                                                       const nvtxEventAttributes_t* _event) {
  return 0;
}
static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t _domain, nvtxRangeId_t _range) {}

#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
