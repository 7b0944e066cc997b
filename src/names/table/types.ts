// The types of the runtime and driver APIs. Of several CUDA names for one HIP type, the usual one comes first.
import { prefixed, renamed, suffixed, type Twin } from "./rules.js";

const inRuntimeApi = `
  {Error,Event,Stream,StreamCallback,Function,HostFn,MemPool,UserObject,Graph{,Exec,Node},{Texture,Surface}Object}_t
  Error=Error_t DeviceProp=DeviceProp_t DeviceAttr=DeviceAttribute_t Limit=Limit_t FuncCache=FuncCache_t
  PointerAttributes=PointerAttribute_t UUID_t=UUID DataType{,_t}=DataType
  DriverEntryPointQueryResult=DriverProcAddressQueryResult
  Library{_t,Option} Kernel_t ComputeMode DeviceP2PAttr SharedMemConfig FuncAttribute{,s} Launch{Params,Attribute{ID,Value}}
  Access{PolicyWindow,Property} Stream{Capture{Mode,Status},UpdateCaptureDependenciesFlags}
  Extent Pos PitchedPtr Memcpy{Kind,3DParms} MemsetParams Memory{Advise,Type} {,Mipmapped}Array{,_t,_const_t}
  Mem{Access{Desc,Flags},Allocation{,Handle}Type,Location{,Type},Pool{Attr,Props,PtrExportData},RangeAttribute}
  Ipc{Event,Mem}Handle_{t,st} FlushGPUDirectRDMAWritesOptions GPUDirectRDMAWritesOrdering
  ChannelFormat{Desc,Kind} Resource{Desc,Type,View{Desc,Format}} Texture{Desc,{Address,Filter,Read}Mode}
  SurfaceBoundaryMode GLDeviceList Graphics{RegisterFlags,Resource{,_t}}
  External{Memory,Semaphore}{_t,Handle{Desc,Type}} ExternalMemoryBufferDesc
  ExternalSemaphore{Signal,Wait}{,Node}Params
  {ChildGraph,Event{Record,Wait},Host,Kernel,Mem{Alloc,Free},Memcpy,Graph}NodeParams KernelNodeAttr{ID,Value}
  Graph{DebugDotFlags,DependencyType,EdgeData,ExecUpdateResult,Instantiate{Flags,Params,Result}}
  Graph{MemAttributeType,NodeType} UserObject{,Retain}Flags
  GraphDependencyType_enum=GraphDependencyType GraphEdgeData_st=GraphEdgeData
  GraphInstantiateParams_st=GraphInstantiateParams`;

/** The driver's handles, and the structs that they point to. */
const handles = `
  result=Error_t context=Ctx_t module=Module_t function=Function_t stream=Stream_t event=Event_t hostFn=HostFn_t
  library=Library_t kernel=Kernel_t streamCallback=StreamCallback_t memoryPool=MemPool_t texref=TexRef uuid=UUID uuid_st=UUID_t
  device{,_v1}=Device_t deviceptr{,_v1,_v2}=Deviceptr_t array=Array_t array_st=Array
  mipmappedArray=MipmappedArray_t mipmappedArray_st=MipmappedArray
  texObject{,_v1}=TextureObject_t surfObject{,_v1}=SurfaceObject_t
  graph=Graph_t graphExec=GraphExec_t graphExec_st=GraphExec graphNode=GraphNode_t graphNode_st=GraphNode
  userObject=UserObject_t userObject_st=UserObject graphicsResource=GraphicsResource_t
  graphicsResource_st=GraphicsResource externalMemory=ExternalMemory_t externalSemaphore=ExternalSemaphore_t
  ipcEventHandle{,_v1}=IpcEventHandle_t ipcMemHandle{,_v1}=IpcMemHandle_t
  memGenericAllocationHandle{,_v1}=MemGenericAllocationHandle_t linkState=rtcLinkState`;

const handleTargets = `
  ctx_st=Ctx_t mod_st=Module_t func_st=ModuleSymbol_t stream_st=Stream_t event_st=Event_t graph_st=Graph
  lib_st=Library_t kern_st=Kernel_t memPoolHandle_st=MemPoolHandle_t linkState_st=rtcLinkState`;

/** `CUx` is `hipX`. */
function lowerCased(list: string): Twin[] {
  return renamed(list).map(([name]) => [`CU${name[0]!.toLowerCase()}${name.slice(1)}`, `hip${name}`]);
}

function driverEnumerations(): Twin[] {
  const regular = `
    AccessProperty ArraySparseSubresourceType DriverProcAddressQueryResult FlushGPUDirectRDMAWritesOptions
    {Function,Pointer}_attribute Graph{DependencyType,ExecUpdateResult,InstantiateResult,NodeType}
    LibraryOption GraphicsRegisterFlags {KernelNodeAttr,LaunchAttribute}ID StreamCapture{Mode,Status}
    Mem{Allocation{Granularity_flags,HandleType,Type},{Handle,Location,Operation}Type}`;
  const irregular = `
    GLDeviceList GPUDirectRDMAWritesOrdering array_format=Array_Format computemode=ComputeMode limit=Limit_t
    device_attribute=DeviceAttribute_t device_P2PAttribute=DeviceP2PAttr func_cache=FuncCache_t
    sharedconfig=SharedMemConfig jit_option=JitOption jitInputType=rtcJITInputType memorytype=MemoryType
    mem_advise=MemoryAdvise mem_range_attribute=MemRangeAttribute memAccess_flags=MemAccessFlags
    memPool_attribute=MemPoolAttr graphDebugDot_flags=GraphDebugDotFlags graphInstantiate_flags=GraphInstantiateFlags
    graphMem_attribute=GraphMemAttributeType userObject_flags=UserObjectFlags
    userObjectRetain_flags=UserObjectRetainFlags
    streamUpdateCaptureDependencies_flags=StreamUpdateCaptureDependenciesFlags`;
  return [
    ...suffixed("_enum", [...lowerCased(regular), ...prefixed("CU", "hip", irregular)]),
    ...lowerCased("External{Memory,Semaphore}HandleType{,_enum}"),
    ...prefixed("CU", "HIP", "{address_mode,filter_mode,resourcetype,resourceViewFormat}{,_enum}"),
  ];
}

function driverStructs(): Twin[] {
  const withOneVersion = `
    HOST_NODE_PARAMS=HostNodeParams KERNEL_NODE_PARAMS=KernelNodeParams MEM_ALLOC_NODE_PARAMS=MemAllocNodeParams`;
  const unversioned = `
    CHILD_GRAPH_NODE_PARAMS=ChildGraphNodeParams EVENT_RECORD_NODE_PARAMS=EventRecordNodeParams
    EVENT_WAIT_NODE_PARAMS=EventWaitNodeParams MEMCPY_NODE_PARAMS=MemcpyNodeParams
    MEM_FREE_NODE_PARAMS=MemFreeNodeParams GRAPH_INSTANTIATE_PARAMS=GraphInstantiateParams`;
  const semaphoreNodes = `
    SIGNAL_NODE_PARAMS=SignalNodeParams WAIT_NODE_PARAMS=WaitNodeParams`;
  const external = prefixed(
    "CUDA_EXTERNAL_",
    "hipExternal",
    `MEMORY_BUFFER_DESC=MemoryBufferDesc MEMORY_HANDLE_DESC=MemoryHandleDesc SEMAPHORE_HANDLE_DESC=SemaphoreHandleDesc
     SEMAPHORE_SIGNAL_PARAMS=SemaphoreSignalParams SEMAPHORE_WAIT_PARAMS=SemaphoreWaitParams`,
  );
  const descriptions = "{RESOURCE,RESOURCE_VIEW,TEXTURE}_DESC";
  return [
    ...suffixed("_st _v1", prefixed("CUDA_", "hip", withOneVersion)),
    ...suffixed("_st", prefixed("CUDA_", "hip", unversioned)),
    ...suffixed("_st _v1 _v2 _v2_st", prefixed("CUDA_EXT_SEM_", "hipExternalSemaphore", semaphoreNodes)),
    ...suffixed("_v1", external),
    ...external.map(([cuda, hip]): Twin => [`${cuda}_st`, `${hip}_st`]),
    ...suffixed("_st _v1 _v1_st _v2", prefixed("CUDA_", "HIP_", "ARRAY{,3D}_DESCRIPTOR MEMCPY3D")),
    ...suffixed("_st _v1 _v1_st _v2", renamed("CUDA_MEMCPY2D=hip_Memcpy2D")),
    ...suffixed("_st _v1", prefixed("CUDA_", "HIP_", "MEMSET_NODE_PARAMS")),
    ...suffixed("_v1", prefixed("CUDA_", "HIP_", descriptions)),
    ...prefixed("CUDA_", "HIP_", `${descriptions}_st`),
    ...suffixed(
      "_st _v1",
      lowerCased("ArrayMapInfo Mem{AccessDesc,AllocationProp,Location,Pool{Props,PtrExportData}}"),
    ),
    ...suffixed("_st", lowerCased("AccessPolicyWindow Graph{EdgeData,NodeParams}")),
    ...suffixed("_union", lowerCased("{KernelNodeAttr,LaunchAttribute}Value")),
    ...lowerCased("Ipc{Event,Mem}Handle_st"),
    ...renamed(`
      CUDA_LAUNCH_PARAMS{,_v1}=hipFunctionLaunchParams CUDA_LAUNCH_PARAMS_st=hipFunctionLaunchParams_t
      CUDA_MEM_ALLOC_NODE_PARAMS_v1_st=hipMemAllocNodeParams CUkernelNodeAttrValue_v1=hipKernelNodeAttrValue`),
  ];
}

export function runtimeTypes(): Twin[] {
  return [
    ...prefixed("cuda", "hip", inRuntimeApi),
    ...suffixed("_v1", prefixed("cuda", "hip", "ExternalSemaphore{Signal,Wait}Params")),
    ...suffixed("V2", prefixed("cuda", "hip", "ExternalSemaphore{Signal,Wait}NodeParams")),
  ];
}

export function driverTypes(): Twin[] {
  return [
    ...prefixed("CU", "hip", handles),
    ...prefixed("CU", "ihip", handleTargets),
    ...renamed("CUtexref_st=textureReference cudaError_enum=hipError_t"),
    ...driverEnumerations(),
    ...driverStructs(),
  ];
}
