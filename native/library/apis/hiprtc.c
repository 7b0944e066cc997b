// The functions of libhiprtc that need no handler. See common.h.

EXPORT const char* hiprtcGetErrorString(hiprtcResult status) {
  return findStatus(statusTexts, status)->name ?: "Invalid HIPRTC error code";
}
