// A CUDA driver with no GPU behind it, for running the back end's queues anywhere.
//
// Streams are lists of steps that advance a little whenever one is asked about. Memory is the host's, and kernels are
// chosen by name from the few below. Where the real driver would block the caller, or its behaviour is
// undefined, this one counts a hazard.
#include <cuda.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

/// Returns false while it has to wait.
using Step = std::function<bool()>;

constexpr int nodesAtATime = 4096;

struct CUctx_st {
  CUresult fault = CUDA_SUCCESS;
  std::set<CUstream> streams;
  int spareSlots = 0;
  int spareNodes = nodesAtATime;
  int users = 0;
};
struct CUstream_st {
  std::deque<Step> steps;
};
struct CUevent_st {
  std::shared_ptr<bool> reached;
};
struct CUmod_st {};
struct CUfunc_st {
  std::string name;
};
/// A node that kernels can change. Its launches use it as it is when they run.
struct CUgraphDeviceUpdatableNode_st {
  CUfunction kernel;
  unsigned blocks, threads;
  Step step;
};
struct CUgraphNode_st {
  size_t index;
  Step step;
  CUfunction kernel = nullptr;
  unsigned blocks = 0, threads = 0;
  std::shared_ptr<CUgraphDeviceUpdatableNode_st> onDevice = nullptr;
};
struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};
struct CUgraphExec_st {
  std::vector<Step> steps;
  int kernelNodes = 0;
  bool changesOnDevice = false;
  bool isUploaded = false;
};

namespace {

constexpr size_t queueLength = 1021;
constexpr int slotsAtATime = 42;
constexpr int stepsForEachQuery = 40;
constexpr size_t memoryBytes = size_t{1} << 30;

std::map<std::string, int> counts;
CUctx_st primaryContexts[2];
thread_local CUcontext current;

template <typename Object, typename... Fields>
CUresult create(Object** result, Fields... fields) {
  *result = new Object{fields...};
  counts["objects"]++;
  return CUDA_SUCCESS;
}

template <typename Object>
CUresult destroy(Object* object) {
  delete object;
  counts["objects"]--;
  return CUDA_SUCCESS;
}

template <typename Value>
CUresult give(Value* result, Value value) {
  *result = value;
  return CUDA_SUCCESS;
}

CUresult enqueue(CUstream stream, Step step) {
  if (!current->streams.count(stream)) return CUDA_ERROR_INVALID_CONTEXT;
  size_t queued = 0;
  for (CUstream each : current->streams) queued += each->steps.size();
  if (queued >= queueLength) counts["hazards"]++;
  stream->steps.push_back(step);
  return current->fault;
}

void waitForDevice() {
  for (CUstream stream : current->streams) counts["hazards"] += !stream->steps.empty();
}

/// Streams and executable graphs each take one. Getting more waits for the device.
void takeSlot() {
  if (current->spareSlots-- > 0) return;
  current->spareSlots += slotsAtATime;
  waitForDevice();
}

CUresult advanceUntil(std::function<bool()> isDone) {
  for (CUstream stream : current->streams) {
    for (int run = 0; run < stepsForEachQuery && !current->fault; run++) {
      if (stream->steps.empty() || !stream->steps.front()()) break;
      stream->steps.pop_front();
    }
  }
  return current->fault ? current->fault : isDone() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

/// Every kernel takes (int* memory, int value). Empty for one that the driver refuses to launch.
Step kernelStep(CUfunction kernel, unsigned threads, void** parameters) {
  const std::string& name = kernel->name;
  if (name == "refused") return nullptr;
  if (name == "fault") return [] { return !(current->fault = CUDA_ERROR_ILLEGAL_ADDRESS); };
  if (name == "timeOut") return [] { return !(current->fault = CUDA_ERROR_LAUNCH_TIMEOUT); };
  int* memory = *static_cast<int**>(parameters[0]);
  int value = *static_cast<int*>(parameters[1]);
  if (name == "gate") return [=] { return *memory == value; };
  int entry = (name == "appendNegated" ? -value : value) * static_cast<int>(threads);
  return [=] {
    memory[++memory[0]] = entry;
    return true;
  };
}

/// What the kernels of argument-setter.ts do. Their names end with the size of their parameter.
Step setterStep(const CUDA_KERNEL_NODE_PARAMS* node) {
  struct Entry {
    CUgraphDeviceNode node;
    unsigned offset, bytes, grid[3];
  };
  const std::string& name = node->func->name;
  const char* first = static_cast<char*>(node->kernelParams[0]);
  std::vector<char> sheet(first, first + std::stoi(name.substr(name.rfind('_') + 1)));
  return [sheet, threads = node->blockDimX]() mutable {
    for (unsigned thread = 0; thread < threads; thread++) {
      auto [target, offset, bytes, grid] = reinterpret_cast<Entry*>(sheet.data())[thread];
      counts["hazards"] += bytes != 12 || offset + bytes > sheet.size();
      if (grid[0] != 0) target->blocks = grid[0];
      void* parameters[] = {&sheet[offset], &sheet[offset + 8]};
      target->step = kernelStep(target->kernel, target->blocks * target->threads, parameters);
    }
    return true;
  };
}

bool isSetter(CUfunction kernel) { return kernel->name.rfind("__hipts_set_arguments", 0) == 0; }

Step kernelStep(const CUDA_KERNEL_NODE_PARAMS* node) {
  if (isSetter(node->func)) return setterStep(node);
  return kernelStep(node->func, node->gridDimX * node->blockDimX, node->kernelParams);
}

Step copyStep(CUDA_MEMCPY3D copy) {
  return [=] {
    for (size_t z = 0; z < copy.Depth; z++) {
      for (size_t y = 0; y < copy.Height; y++) {
        CUdeviceptr to = copy.dstDevice + (z * copy.dstHeight + y) * copy.dstPitch;
        CUdeviceptr from = copy.srcDevice + (z * copy.srcHeight + y) * copy.srcPitch;
        memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), copy.WidthInBytes);
      }
    }
    return true;
  };
}

Step fillStep(CUDA_MEMSET_NODE_PARAMS fill) {
  return [=] {
    for (size_t y = 0; y < fill.height; y++) {
      char* row = reinterpret_cast<char*>(fill.dst + y * fill.pitch);
      for (size_t x = 0; x < fill.width; x++) memcpy(row + x * fill.elementSize, &fill.value, fill.elementSize);
    }
    return true;
  };
}

/// Nodes run in the order in which they were added, which respects their dependencies.
CUresult addNode(CUgraphNode* node, CUgraph graph, Step step) {
  if (!step) return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  return give(node, &graph->nodes.emplace_back(CUgraphNode_st{graph->nodes.size(), step}));
}

CUresult allocate(void* result, size_t bytes) {
  if (bytes > memoryBytes) return CUDA_ERROR_OUT_OF_MEMORY;
  counts["objects"]++;
  return give(static_cast<void**>(result), aligned_alloc(256, (bytes + 255) / 256 * 256));
}

}  // namespace

extern "C" {

int simulatedCount(const char* name) { return counts[name]; }

CUresult cuInit(unsigned) { return static_cast<CUresult>(counts["initStatus"]); }
void simulatedSetInitStatus(int status) { counts["initStatus"] = status; }
CUresult cuDriverGetVersion(int* version) { return give(version, 12000); }
CUresult cuGetErrorString(CUresult, const char** text) { return give<const char*>(text, "a simulated failure"); }
CUresult cuDeviceGetCount(int* count) { return give(count, 2); }
CUresult cuDeviceGet(CUdevice* device, int index) { return give(device, index); }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return give(bytes, memoryBytes); }

CUresult cuDeviceGetName(char* name, int length, CUdevice) {
  strncpy(name, "Simulated GPU", length);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return give(value, 9);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return give(value, 0);
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return give(value, 32);
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return give(value, INT32_MAX);
    default: return give(value, 1024);
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  counts["objects"]++;
  primaryContexts[device].users++;
  return give(context, &primaryContexts[device]);
}
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  counts["objects"]--;
  if (--primaryContexts[device].users == 0) primaryContexts[device] = {};
  return CUDA_SUCCESS;
}
CUresult cuCtxSynchronize() { return current->fault; }
CUresult cuCtxSetCurrent(CUcontext context) { return give(&current, context); }
CUresult cuCtxGetStreamPriorityRange(int* low, int* high) { return give(low, 0), give(high, -5); }

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) { return allocate(address, bytes); }
CUresult cuMemHostAlloc(void** address, size_t bytes, unsigned) { return allocate(address, bytes); }
CUresult cuMemFreeHost(void* address) { return waitForDevice(), free(address), counts["objects"]--, CUDA_SUCCESS; }
CUresult cuMemFree(CUdeviceptr address) { return cuMemFreeHost(reinterpret_cast<void*>(address)); }

void simulatedSetKnowsPtx(bool knows) { counts["refusesPtx"] = !knows; }
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  if (counts["refusesPtx"] && *static_cast<const char*>(image)) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  return create(module);
}
CUresult cuModuleUnload(CUmodule module) { return destroy(module); }
CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule, const char* name) {
  return give(kernel, new CUfunc_st{name});
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction kernel) {
  if (attribute == CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH)
    return give<int>(value, kernel->name == "appendInClusters");
  return give(value, attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned, int) {
  takeSlot();
  create(stream);
  current->streams.insert(*stream);
  return CUDA_SUCCESS;
}
CUresult cuStreamDestroy(CUstream stream) {
  return current->spareSlots++, current->streams.erase(stream), destroy(stream);
}
CUresult cuStreamQuery(CUstream stream) {
  return advanceUntil([=] { return stream->steps.empty(); });
}
CUresult cuStreamSynchronize(CUstream stream) {
  while (cuStreamQuery(stream) == CUDA_ERROR_NOT_READY) continue;
  return current->fault;
}
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return enqueue(stream, [reached = event->reached] { return *reached; });
}

CUresult cuEventCreate(CUevent* event, unsigned) { return create(event); }
CUresult cuEventDestroy(CUevent event) { return destroy(event); }
CUresult cuEventRecord(CUevent event, CUstream stream) {
  counts["records"]++;
  event->reached = std::make_shared<bool>(false);
  return enqueue(stream, [reached = event->reached] { return *reached = true; });
}
CUresult cuEventQuery(CUevent event) {
  return advanceUntil([=] { return *event->reached; });
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                        unsigned, CUstream stream, void** parameters, void**) {
  counts["launches"]++;
  Step step = kernelStep(kernel, blocks * threads, parameters);
  return step ? enqueue(stream, step) : CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) { return enqueue(stream, copyStep(*copy)); }
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return enqueue(stream, [=] { return memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), bytes); });
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return enqueue(stream, fillStep({to, 0, value, 1, count, 1}));
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  return enqueue(stream, fillStep({to, 0, value, 4, count, 1}));
}

CUresult cuGraphCreate(CUgraph* graph, unsigned) { return create(graph); }
CUresult cuGraphDestroy(CUgraph graph) { return destroy(graph); }
CUresult cuGraphExecDestroy(CUgraphExec executable) {
  if (executable->changesOnDevice) waitForDevice();
  current->spareNodes += executable->kernelNodes;
  return current->spareSlots++, destroy(executable);
}

CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode*, size_t) {
  return addNode(node, graph, [] { return true; });
}
CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode*, size_t,
                              const CUDA_KERNEL_NODE_PARAMS* launch) {
  if (CUresult status = addNode(node, graph, kernelStep(launch))) return status;
  (*node)->kernel = launch->func;
  (*node)->threads = launch->blockDimX;
  return give(&(*node)->blocks, launch->gridDimX);
}
CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID id, const CUkernelNodeAttrValue* value) {
  if (id != CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE || value->deviceUpdatableKernelNode.deviceUpdatable != 1) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  node->onDevice.reset(new CUgraphDeviceUpdatableNode_st{node->kernel, node->blocks, node->threads, node->step});
  return give<Step>(&node->step, [onDevice = node->onDevice] { return onDevice->step(); });
}
CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID, CUkernelNodeAttrValue* value) {
  return give(&value->deviceUpdatableKernelNode.devNode, node->onDevice.get());
}
CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode*, size_t, const CUDA_MEMCPY3D* copy,
                              CUcontext) {
  return addNode(node, graph, copyStep(*copy));
}
CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode*, size_t,
                              const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext) {
  return addNode(node, graph, fillStep(*fill));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long) {
  counts["instantiations"]++;
  takeSlot();
  create(executable);
  for (const auto& node : graph->nodes) {
    (*executable)->steps.push_back(node.step);
    (*executable)->changesOnDevice |= node.onDevice != nullptr;
    (*executable)->kernelNodes += node.kernel != nullptr;
  }
  // Kernel nodes come from a pool too.
  for (current->spareNodes -= (*executable)->kernelNodes; current->spareNodes < 0;
       current->spareNodes += nodesAtATime) {
    waitForDevice();
  }
  return CUDA_SUCCESS;
}
CUresult cuGraphUpload(CUgraphExec executable, CUstream) { return give(&executable->isUploaded, true); }

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  counts["nodeUpdates"]++;
  counts["hazards"] += node->onDevice != nullptr;
  Step step = kernelStep(launch);
  return step ? give(&executable->steps[node->index], step) : CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
}
/// As with the real driver, some changes cannot be made in place.
CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec, CUgraphNode, const CUDA_MEMSET_NODE_PARAMS*, CUcontext) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  counts["hazards"] += executable->changesOnDevice && !executable->isUploaded;
  counts["graphNodes"] += executable->steps.size();
  for (const Step& step : executable->steps) enqueue(stream, step);
  return current->fault;
}

}  // extern "C"
