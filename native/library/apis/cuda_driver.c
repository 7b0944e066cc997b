// The functions of libcuda that need no handler, or that call the program back. See common.h.

static int refuse(const char* function) { return sayNotSupported(function, notImplemented); }

EXPORT CUresult cuGetErrorName(CUresult status, const char** name) {
  return giveText(name, findStatus(statusTexts, status)->name);
}

EXPORT CUresult cuGetErrorString(CUresult status, const char** text) {
  return giveText(text, findStatus(statusTexts, status)->description);
}

EXPORT CUresult cuGetExportTable(UNUSED const void** table, UNUSED const CUuuid* id) {
  return sayNotSupported("cuGetExportTable", noExportTables);
}

// The size that would be chosen with no shared memory, or the largest below it for which there is enough.
EXPORT CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* blocks, int* threads, CUfunction kernel,
                                                          CUoccupancyB2DSize sharedFor, size_t shared, int limit,
                                                          unsigned flags) {
  enum { STEP = 32 };
  CUresult status = served_cuOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, NULL,
                                                                     sharedFor ? 0 : shared, limit, flags);
  for (int size = sharedFor && !status ? *threads : 0; size > 0; size = (size - 1) & -STEP) {
    status =
        served_cuOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, NULL, sharedFor(size), size, flags);
    if (status != CUDA_SUCCESS || *threads > 0) break;
  }
  return status;
}

EXPORT CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction kernel,
                                                 CUoccupancyB2DSize sharedFor, size_t shared, int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, sharedFor, shared, limit, 0);
}

// A function is asked for by its plain name, never by that of one of its forms.
static bool isFormOf(const Form* form, const char* name) {
  const size_t length = strcspn(form->symbol, "_");
  return strncmp(form->symbol, name, length) == 0 && name[length] == '\0';
}

// Finds the newest form that `version` had, and of that the per-thread twin if it is wanted and there is one.
static CUresult lookUp(const char* name, void** function, int version, cuuint64_t flags,
                       CUdriverProcAddressQueryResult* found, bool isMerged) {
  if (!name || !function || version > CUDA_VERSION || flags > PER_THREAD_STREAM) return CUDA_ERROR_INVALID_VALUE;
  const Form* newest[2] = {NULL, NULL};
  bool isKnown = false;
  for (const Form* form = forms; form->symbol; form++) {
    if (!isFormOf(form, name)) continue;
    const Form** best = &newest[form->isPerThread];
    if (form->since <= version && (!*best || form->since > (*best)->since)) *best = form;
    isKnown = true;
  }
  const Form* chosen = newest[flags == PER_THREAD_STREAM] ?: newest[0];
  *function = !chosen ? NULL : isMerged ? chosen->merged : chosen->function;
  if (found) {
    *found = chosen    ? CU_GET_PROC_ADDRESS_SUCCESS
             : isKnown ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                       : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  }
  return CUDA_SUCCESS;
}

EXPORT CUresult cuGetProcAddress_v2(const char* name, void** function, int version, cuuint64_t flags,
                                    CUdriverProcAddressQueryResult* found) {
  return lookUp(name, function, version, flags, found, false);
}

EXPORT CUresult cuGetProcAddress_v2_merged(const char* name, void** function, int version, cuuint64_t flags,
                                           CUdriverProcAddressQueryResult* found) {
  return lookUp(name, function, version, flags, found, true);
}

// The first form has no result of its own for a name that is missing.
EXPORT CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags) {
  return lookUp(name, function, version, flags, NULL, false) ?: *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

EXPORT CUresult cuGetProcAddress_merged(const char* name, void** function, int version, cuuint64_t flags) {
  return lookUp(name, function, version, flags, NULL, true) ?: *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
