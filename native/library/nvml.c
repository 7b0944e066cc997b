// The functions of include/hipts/host/nvml.h, on top of CUDA's driver API, which leaves a thread's last error alone.
#include <hipts/host/cuda_driver.h>
#include <hipts/host/nvml.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

static atomic_int users;

// A handle is the device's index plus one, so that none is null.
static nvmlDevice_t handleOf(int index) { return (nvmlDevice_t)(intptr_t)(index + 1); }
static int indexOf(nvmlDevice_t device) { return (int)(intptr_t)device - 1; }

static nvmlReturn_t statusOf(CUresult result) {
  if (result == CUDA_SUCCESS) return NVML_SUCCESS;
  const int isBadArgument = result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_DEVICE;
  return isBadArgument ? NVML_ERROR_INVALID_ARGUMENT : NVML_ERROR_UNKNOWN;
}

// Whether a function that is given this device, and this place for its result, can go on.
static nvmlReturn_t check(nvmlDevice_t device, const void* result) {
  if (users == 0) return NVML_ERROR_UNINITIALIZED;
  return result ? statusOf(cuDeviceGet(&(CUdevice){0}, indexOf(device))) : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlInit_v2(void) {
  if (cuInit(0) != CUDA_SUCCESS) return NVML_ERROR_DRIVER_NOT_LOADED;
  users++;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void) {
  if (users == 0) return NVML_ERROR_UNINITIALIZED;
  users--;
  return NVML_SUCCESS;
}

const char* nvmlErrorString(nvmlReturn_t status) {
  static const char* const texts[] = {
      [NVML_SUCCESS] = "Success",
      [NVML_ERROR_UNINITIALIZED] = "Uninitialized",
      [NVML_ERROR_INVALID_ARGUMENT] = "Invalid Argument",
      [NVML_ERROR_NOT_SUPPORTED] = "Not Supported",
      [NVML_ERROR_NOT_FOUND] = "Not Found",
      [NVML_ERROR_INSUFFICIENT_SIZE] = "Insufficient Size",
      [NVML_ERROR_DRIVER_NOT_LOADED] = "Driver Not Loaded",
  };
  return (unsigned)status < sizeof texts / sizeof *texts && texts[status] ? texts[status] : "Unknown Error";
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned* count) {
  return check(handleOf(0), count) ?: statusOf(cuDeviceGetCount((int*)count));
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t* device) {
  const nvmlReturn_t status = index < INT32_MAX ? check(handleOf(index), device) : NVML_ERROR_INVALID_ARGUMENT;
  if (status == NVML_SUCCESS) *device = handleOf(index);
  return status;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char* id, nvmlDevice_t* device) {
  const nvmlReturn_t status = check(handleOf(0), id ? device : NULL);
  if (status != NVML_SUCCESS) return status;
  CUdevice index;
  if (cuDeviceGetByPCIBusId(&index, id) != CUDA_SUCCESS) return NVML_ERROR_NOT_FOUND;
  *device = handleOf(index);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  const nvmlReturn_t status = check(device, index);
  if (status == NVML_SUCCESS) *index = indexOf(device);
  return status;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned room) {
  char whole[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
  const nvmlReturn_t status = check(device, name) ?: statusOf(cuDeviceGetName(whole, sizeof whole, indexOf(device)));
  if (status != NVML_SUCCESS) return status;
  if (strlen(whole) >= room) return NVML_ERROR_INSUFFICIENT_SIZE;
  strcpy(name, whole);
  return NVML_SUCCESS;
}

static nvmlReturn_t readAttribute(nvmlDevice_t device, CUdevice_attribute attribute, int* value) {
  return check(device, value) ?: statusOf(cuDeviceGetAttribute(value, attribute, indexOf(device)));
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
  return readAttribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, major)
             ?: readAttribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, minor);
}

// The rate that CUDA's attribute gives, in megahertz.
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned* rate) {
  if ((unsigned)clock > NVML_CLOCK_MEM) return check(device, rate) ?: NVML_ERROR_NOT_SUPPORTED;
  const CUdevice_attribute attribute =
      clock == NVML_CLOCK_MEM ? CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE : CU_DEVICE_ATTRIBUTE_CLOCK_RATE;
  const nvmlReturn_t status = readAttribute(device, attribute, (int*)rate);
  if (status == NVML_SUCCESS) *rate /= 1000;
  return status;
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned* rate) {
  return nvmlDeviceGetClockInfo(device, clock, rate);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define NOT_MEASURED(name, ...) \
  nvmlReturn_t name(nvmlDevice_t device, __VA_ARGS__) { return check(device, result) ?: NVML_ERROR_NOT_SUPPORTED; }

NOT_MEASURED(nvmlDeviceGetSerial, char* result, unsigned room)
NOT_MEASURED(nvmlDeviceGetUUID, char* result, unsigned room)
NOT_MEASURED(nvmlDeviceGetMemoryInfo, nvmlMemory_t* result)
NOT_MEASURED(nvmlDeviceGetUtilizationRates, nvmlUtilization_t* result)
NOT_MEASURED(nvmlDeviceGetPowerUsage, unsigned* result)
NOT_MEASURED(nvmlDeviceGetPowerManagementLimit, unsigned* result)
NOT_MEASURED(nvmlDeviceGetTotalEnergyConsumption, unsigned long long* result)
NOT_MEASURED(nvmlDeviceGetTemperature, nvmlTemperatureSensors_t sensor, unsigned* result)
NOT_MEASURED(nvmlDeviceGetTemperatureThreshold, nvmlTemperatureThresholds_t threshold, unsigned* result)
NOT_MEASURED(nvmlDeviceGetFanSpeed, unsigned* result)
NOT_MEASURED(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long* result)
NOT_MEASURED(nvmlDeviceGetSamples, nvmlSamplingType_t kind, unsigned long long since, nvmlValueType_t* type,
             unsigned* result, nvmlSample_t* samples)
