// The functions of libnvrtc that need no handler. See common.h.

// NVRTC has no status for "not supported".
static int refuse(const char* function) {
  return sayNotSupported(function, notImplemented), NVRTC_ERROR_INTERNAL_ERROR;
}

EXPORT const char* nvrtcGetErrorString(nvrtcResult status) {
  return findStatus(statusTexts, status)->name ?: "NVRTC_ERROR unknown";
}
