// The constants of the runtime and driver APIs, by enumeration.
import { constants, driverConstants, prefixed, renamed, type Twin } from "./rules.js";

function errors(): Twin[] {
  const inBothApis = `
    Already{Acquired,Mapped} ArrayIsMapped Assert CapturedEvent ContextIsDestroyed CooperativeLaunchTooLarge
    FileNotFound GraphExecUpdateFailure HostMemory{Already,Not}Registered Illegal{Address,State} NoDevice
    Invalid{Device,GraphicsContext,Source,Value} InvalidPtx=InvalidKernelFile LaunchOutOfResources
    LaunchTimeout=LaunchTimeOut Not{Mapped{,AsArray,AsPointer},Ready,Supported} OperatingSystem Unknown
    PeerAccess{AlreadyEnabled,NotEnabled,Unsupported} Profiler{Already{Started,Stopped},Disabled,NotInitialized}
    SharedObject{InitFailed,SymbolNotFound} UnsupportedLimit ECCUncorrectable=ECCNotCorrectable
    StreamCapture{Implicit,Invalidated,Isolation,Merge,Unjoined,Unmatched,Unsupported,WrongThread}`;
  const inRuntimeApi = `
    InsufficientDriver {,Prior}LaunchFailure LossyQuery MissingConfiguration SetOnActiveProcess
    Invalid{Configuration,DeviceFunction,DevicePointer,MemcpyDirection,PitchValue,Symbol}
    MemoryAllocation=OutOfMemory InitializationError=NotInitialized CudartUnloading=Deinitialized
    DeviceUninitialized=InvalidContext DeviceAlreadyInUse=ContextAlreadyInUse InvalidKernelImage=InvalidImage
    InvalidResourceHandle=InvalidHandle NoKernelImageForDevice=NoBinaryForGpu SymbolNotFound=NotFound
    MapBufferObjectFailed=MapFailed UnmapBufferObjectFailed=UnmapFailed`;
  const inDriverApi = `
    OutOfMemory NotInitialized Deinitialized Invalid{Context,Handle,Image} ContextAlready{Current,InUse} NotFound
    NoBinaryForGpu {Map,Unmap}Failed LaunchFailed=LaunchFailure PrimaryContextActive=SetOnActiveProcess`;
  return [
    ...constants("", "CUDA_", "Success"),
    ...constants("Error", "CUDA_ERROR_", inBothApis),
    ...prefixed("cudaError", "hipError", inRuntimeApi),
    ...driverConstants("Error", "CUDA_ERROR_", inDriverApi),
  ];
}

function deviceAttributes(): Twin[] {
  const inBothApis = `
    AsyncEngineCount GpuOverlap=AsyncEngineCount CanMapHostMemory CanUseHostPointerForRegisteredMem {,Memory}ClockRate
    Compute{Capability{Major,Minor},Mode,PreemptionSupported} Concurrent{Kernels,ManagedAccess}
    Cooperative{,MultiDevice}Launch DirectManagedMemAccessFromHost EccEnabled {Global,Local}L1CacheSupported
    GlobalMemoryBusWidth=MemoryBusWidth Host{NativeAtomic,Register}Supported Integrated KernelExecTimeout L2CacheSize
    ManagedMemory Max{{Block,Grid}Dim{X,Y,Z},Pitch,BlocksPerMultiprocessor,ThreadsPerBlock}
    Max{Registers,SharedMemory}Per{Block,Multiprocessor} MaxSharedMemoryPerBlockOptin=SharedMemPerBlockOptin
    MemoryPoolsSupported MultiGpuBoardGroupID PageableMemoryAccess{,UsesHostPageTables} Pci{Bus,Device}Id
    PciDomainId=PciDomainID SingleToDoublePrecisionPerfRatio StreamPrioritiesSupported TccDriver
    {Surface,Texture,TexturePitch}Alignment TotalConstantMemory UnifiedAddressing WarpSize`;
  const inRuntimeApi = `
    MultiProcessorCount=MultiprocessorCount MaxThreadsPerMultiProcessor IsMultiGpuBoard Reserved94=CanUseStreamWaitValue
    MaxTexture3D{Width,Height,Depth}Alt=MaxTexture3DAlt`;
  const inDriverApi = `
    MultiprocessorCount MaxThreadsPerMultiprocessor=MaxThreadsPerMultiProcessor MultiGpuBoard=IsMultiGpuBoard
    VirtualMemoryManagementSupported CanUseStreamWaitValueNor{,V1}=CanUseStreamWaitValue
    RegistersPerBlock=MaxRegistersPerBlock SharedMemoryPerBlock=MaxSharedMemoryPerBlock
    MAXIMUM_TEXTURE3D_{WIDTH,HEIGHT,DEPTH}_ALTERNATE=MaxTexture3DAlt
    MAXIMUM_TEXTURE2D_ARRAY_{WIDTH,HEIGHT}=MaxTexture2DLayered`;
  // HIP has one attribute for all the dimensions of most kinds of texture and surface.
  const extents = prefixed(
    "cudaDevAttrMax",
    "hipDeviceAttributeMax",
    `Texture{1DWidth,2D{Width,Height},3D{Width,Height,Depth}}
     Texture1DLayeredWidth=Texture1DLayered Texture1DLinearWidth=Texture1DLinear
     Texture1DMipmappedWidth=Texture1DMipmap Texture2DGather{Width,Height}=Texture2DGather
     Texture2DLayered{Width,Height}=Texture2DLayered Texture2DLinear{Width,Height,Pitch}=Texture2DLinear
     Texture2DMipmapped{Width,Height}=Texture2DMipmap
     TextureCubemapWidth=TextureCubemap TextureCubemapLayeredWidth=TextureCubemapLayered
     Surface1DWidth=Surface1D Surface2D{Width,Height}=Surface2D Surface3D{Width,Height,Depth}=Surface3D
     Surface1DLayeredWidth=Surface1DLayered Surface2DLayered{Width,Height}=Surface2DLayered
     SurfaceCubemapWidth=SurfaceCubemap SurfaceCubemapLayeredWidth=SurfaceCubemapLayered`,
  );
  const driverExtent = (name: string): string =>
    name
      .replace("cudaDevAttrMax", "CU_DEVICE_ATTRIBUTE_MAXIMUM_")
      .replace(/Layered|Linear|Mipmapped|Gather|Width|Height|Depth|Pitch/g, "_$&")
      .toUpperCase();
  return [
    ...prefixed("cudaDevAttr", "hipDeviceAttribute", `${inBothApis} ${inRuntimeApi}`),
    ...driverConstants("DeviceAttribute", "CU_DEVICE_ATTRIBUTE_", `${inBothApis} ${inDriverApi}`),
    ...extents,
    ...extents.map(([cuda, hip]): Twin => [driverExtent(cuda), hip]),
  ];
}

/** Each is the stem of the runtime's and HIP's names, the driver's prefix, and the members that all three have. */
const enumerations: readonly (readonly [stem: string, driverPrefix: string, members: string])[] = [
  ["AccessProperty", "CU_ACCESS_PROPERTY_", "Normal Persisting Streaming"],
  ["Array", "CUDA_ARRAY3D_", "Cubemap Layered TextureGather"],
  ["ComputeMode", "CU_COMPUTEMODE_", "Default Exclusive{,Process} Prohibited"],
  ["DevP2PAttr", "CU_DEVICE_P2P_ATTRIBUTE_", "{Access,NativeAtomic}Supported PerformanceRank"],
  ["DevP2PAttr", "CU_DEVICE_P2P_ATTRIBUTE_", "CudaArrayAccessSupported=HipArrayAccessSupported"],
  ["Device", "CU_CTX_", "LmemResizeToMax MapHost"],
  ["DeviceSchedule", "CU_CTX_SCHED_", "Auto BlockingSync Mask Spin Yield"],
  ["Event", "CU_EVENT_", "Default BlockingSync DisableTiming Interprocess"],
  ["ExternalMemory", "CUDA_EXTERNAL_MEMORY_", "Dedicated"],
  ["ExternalMemoryHandleType", "CU_EXTERNAL_MEMORY_HANDLE_TYPE_", "D3D11Resource{,Kmt} D3D12{Heap,Resource}"],
  ["ExternalMemoryHandleType", "CU_EXTERNAL_MEMORY_HANDLE_TYPE_", "Opaque{Fd,Win32,Win32Kmt}"],
  ["ExternalSemaphoreHandleType", "CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_", "D3D12Fence Opaque{Fd,Win32,Win32Kmt}"],
  ["FuncCachePrefer", "CU_FUNC_CACHE_PREFER_", "None Shared L1 Equal"],
  ["GLDeviceList", "CU_GL_DEVICE_LIST_", "All {Current,Next}Frame"],
  ["GPUDirectRDMAWritesOrdering", "CU_GPU_DIRECT_RDMA_WRITES_ORDERING_", "None Owner AllDevices"],
  ["Graph", "CU_GRAPH_", "UserObjectMove DependencyType{Default,Programmatic} KernelNodePort{Default,Programmatic}"],
  ["GraphDebugDotFlags", "CU_GRAPH_DEBUG_DOT_FLAGS_", "Verbose Handles KernelNodeAttributes"],
  ["GraphDebugDotFlags", "CU_GRAPH_DEBUG_DOT_FLAGS_", "{Kernel,Memcpy,Memset,Host,Event}NodeParams"],
  ["GraphDebugDotFlags", "CU_GRAPH_DEBUG_DOT_FLAGS_", "ExtSemas{Signal,Wait}NodeParams"],
  ["GraphExecUpdate", "CU_GRAPH_EXEC_UPDATE_", "Success Error{,NotSupported,UnsupportedFunctionChange}"],
  ["GraphExecUpdate", "CU_GRAPH_EXEC_UPDATE_", "Error{Function,NodeType,Parameters,Topology}Changed"],
  ["GraphInstantiate", "CUDA_GRAPH_INSTANTIATE_", "Success Error InvalidStructure NodeOperationNotSupported"],
  ["GraphInstantiateFlag", "CUDA_GRAPH_INSTANTIATE_FLAG_", "AutoFreeOnLaunch DeviceLaunch Upload UseNodePriority"],
  ["GraphMemAttr", "CU_GRAPH_MEM_ATTR_", "{Reserved,Used}Mem{Current,High}"],
  ["GraphNodeType", "CU_GRAPH_NODE_TYPE_", "Kernel Memcpy Memset Host Graph Empty WaitEvent EventRecord"],
  ["GraphNodeType", "CU_GRAPH_NODE_TYPE_", "Mem{Alloc,Free} Count"],
  ["GraphicsRegisterFlags", "CU_GRAPHICS_REGISTER_FLAGS_", "None ReadOnly WriteDiscard TextureGather"],
  ["HostRegister", "CU_MEMHOSTREGISTER_", "Portable ReadOnly"],
  ["IpcMem", "CU_IPC_MEM_", "LazyEnablePeerAccess"],
  ["KernelNodeAttribute", "CU_KERNEL_NODE_ATTRIBUTE_", "AccessPolicyWindow Cooperative Priority"],
  ["LaunchAttribute", "CU_LAUNCH_ATTRIBUTE_", "AccessPolicyWindow Cooperative Priority"],
  ["Limit", "CU_LIMIT_", "{Stack,PrintfFifo,MallocHeap}Size"],
  ["Mem", "CU_MEM_", "AccessFlagsProt{None,Read} Attach{Global,Host,Single} LocationType{Invalid,Device}"],
  ["Mem", "CU_MEM_", "AllocationType{Invalid,Pinned,Max} HandleType{None,PosixFileDescriptor,Win32{,Kmt}}"],
  ["MemAdvise", "CU_MEM_ADVISE_", "{Set,Unset}{ReadMostly,PreferredLocation,AccessedBy}"],
  ["MemPoolAttr", "CU_MEMPOOL_ATTR_", "ReleaseThreshold {Reserved,Used}Mem{Current,High}"],
  ["MemPool", "CU_MEMPOOL_ATTR_", "Reuse{FollowEventDependencies,Allow{Opportunistic,InternalDependencies}}"],
  ["MemRangeAttribute", "CU_MEM_RANGE_ATTRIBUTE_", "ReadMostly AccessedBy {Preferred,LastPrefetch}Location"],
  ["MemoryType", "CU_MEMORYTYPE_", "Host Device"],
  ["Occupancy", "CU_OCCUPANCY_", "Default DisableCachingOverride"],
  ["Stream", "CU_STREAM_", "Default NonBlocking Legacy PerThread {Add,Set}CaptureDependencies"],
  ["StreamCapture", "CU_STREAM_CAPTURE_", "Mode{Global,ThreadLocal,Relaxed} Status{None,Active,Invalidated}"],
  ["UserObject", "CU_USER_OBJECT_", "NoDestructorSync"],
];

/** Constants of the runtime API that the driver lacks, or spells by no rule. */
const inRuntimeApi = `
  Memcpy{{Host,Device}To{Host,Device},Default} MemoryTypeManaged MemAccessFlagsProtReadWrite {Cpu,Invalid}DeviceId
  HostRegister{Default,Mapped,IoMemory} Array{Default,SurfaceLoadStore} DeviceBlockingSync=DeviceScheduleBlockingSync
  FuncAttribute{Max,MaxDynamicSharedMemorySize,PreferredSharedMemoryCarveout}
  SharedMemBankSize{Default,FourByte,EightByte} CooperativeLaunchMultiDeviceNo{Pre,Post}Sync
  FlushGPUDirectRDMAWritesOption{Host,MemOps} GraphicsRegisterFlagsSurfaceLoadStore
  Graph{NodeType{Conditional,ExtSemaphore{Signal,Wait}},KernelNodePortLaunchCompletion}
  GraphInstantiateMultipleDevicesNotSupported
  AddressMode{Wrap,Clamp,Mirror,Border} BoundaryMode{Zero,Clamp,Trap} FilterMode{Point,Linear}
  ReadMode{ElementType,NormalizedFloat} ChannelFormatKind{Signed,Unsigned,Float,None}
  ResourceType{Array,MipmappedArray,Linear,Pitch2D} TextureType{3D,{1D,2D,Cubemap}{,Layered}}
  ResViewFormat{None,{{Signed,Unsigned}{Char,Short,Int},Half,Float}{1,2,4}}
  ResViewFormat{SignedBlockCompressed{4,5,6H},UnsignedBlockCompressed{1,2,3,4,5,6H,7}}`;

/** Constants of the driver API that the runtime lacks, or spells by no rule; after `CU_`. */
const inDriverApi = `
  MemAllocGranularityMinimum=MemAllocationGranularityMinimum
  MemAllocGranularityRecommended=MemAllocationGranularityRecommended
  Mem{HandleTypeGeneric,OperationType{Map,Unmap}} MemAccessFlagsProtReadwrite=MemAccessFlagsProtReadWrite
  MemorytypeArray=MemoryTypeArray MemorytypeUnified=MemoryTypeUnified DeviceCpu=CpuDeviceId DeviceInvalid=InvalidDeviceId
  MemhostallocPortable=HostMallocPortable MemhostallocDevicemap=HostMallocMapped
  MemhostallocWritecombined=HostMallocWriteCombined
  MemhostregisterDevicemap=HostRegisterMapped MemhostregisterIomemory=HostRegisterIoMemory
  ArraySparseSubresourceType{SparseLevel,Miptail} CtxBlockingSync=DeviceScheduleBlockingSync
  StreamWaitValue{And,Eq,Nor} StreamWaitValueGeq=StreamWaitValueGte
  SharedMemConfigDefaultBankSize=SharedMemBankSizeDefault SharedMemConfigFourByteBankSize=SharedMemBankSizeFourByte
  SharedMemConfigEightByteBankSize=SharedMemBankSizeEightByte
  DEVICE_P2P_ATTRIBUTE_{,ARRAY_}ACCESS_ACCESS_SUPPORTED=DevP2PAttrHipArrayAccessSupported
  FlushGPUDirectRDMAWritesOptionHost FlushGPUDirectRDMAWritesOptionMemops=FlushGPUDirectRDMAWritesOptionMemOps
  GraphicsRegisterFlagsSurfaceLdst=GraphicsRegisterFlagsSurfaceLoadStore GraphDebugDotFlagsRuntimeTypes
  GraphNodeTypeExtSemasSignal=GraphNodeTypeExtSemaphoreSignal GraphNodeTypeExtSemasWait=GraphNodeTypeExtSemaphoreWait
  GraphKernelNodePortLaunchOrder=GraphKernelNodePortLaunchCompletion`;

/** `CU_X` is `HIP_X`. */
const keptInCapitals = `
  IPC_HANDLE_SIZE LAUNCH_PARAM_{BUFFER_{POINTER,SIZE},END}
  GET_PROC_ADDRESS_{SUCCESS,SYMBOL_NOT_FOUND,VERSION_NOT_SUFFICIENT}
  FUNC_ATTRIBUTE_{{SHARED,CONST,LOCAL,MAX_DYNAMIC_SHARED}_SIZE_BYTES,{PTX,BINARY}_VERSION,NUM_REGS,CACHE_MODE_CA}
  FUNC_ATTRIBUTE_{MAX_THREADS_PER_BLOCK,PREFERRED_SHARED_MEMORY_CARVEOUT,MAX}
  POINTER_ATTRIBUTE_{CONTEXT,MEMORY_TYPE,{DEVICE,HOST}_POINTER,P2P_TOKENS,SYNC_MEMOPS,BUFFER_ID,DEVICE_ORDINAL,MAPPED}
  POINTER_ATTRIBUTE_{IS_{MANAGED,GPU_DIRECT_RDMA_CAPABLE},RANGE_{START_ADDR,SIZE},ALLOWED_HANDLE_TYPES,ACCESS_FLAGS}
  POINTER_ATTRIBUTE_MEMPOOL_HANDLE
  POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE=POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE
  AD_FORMAT_{{SIGNED,UNSIGNED}_INT{8,16,32},HALF,FLOAT} RESOURCE_TYPE_{ARRAY,MIPMAPPED_ARRAY,LINEAR,PITCH2D}
  RES_VIEW_FORMAT_{NONE,{SINT,UINT}_{1,2,4}X{8,16,32},FLOAT_{1,2,4}X{16,32}}
  RES_VIEW_FORMAT_{SIGNED_BC{4,5,6H},UNSIGNED_BC{1,2,3,4,5,6H,7}}
  TR_{ADDRESS_MODE_{WRAP,CLAMP,MIRROR,BORDER},FILTER_MODE_{POINT,LINEAR}}
  TRSA_OVERRIDE_FORMAT TRSF_{READ_AS_INTEGER,NORMALIZED_COORDINATES,SRGB}`;

const linkerOptions = `
  {INFO,ERROR}_LOG_BUFFER{,_SIZE_BYTES} GENERATE_{DEBUG,LINE}_INFO MAX_REGISTERS THREADS_PER_BLOCK WALL_TIME TARGET
  TARGET_FROM_CUCONTEXT=TARGET_FROM_HIPCONTEXT OPTIMIZATION_LEVEL FALLBACK_STRATEGY LOG_VERBOSE CACHE_MODE
  NEW_SM3X_OPT FAST_COMPILE NUM_OPTIONS INPUT_{CUBIN,PTX,FATBINARY,OBJECT,LIBRARY,NVVM}
  NUM_INPUT_TYPES=NUM_LEGACY_INPUT_TYPES`;

export function apiConstants(): Twin[] {
  return [
    ...errors(),
    ...deviceAttributes(),
    ...enumerations.flatMap((enumeration) => constants(...enumeration)),
    ...prefixed("cuda", "hip", inRuntimeApi),
    ...prefixed("cudaHostAlloc", "hipHostMalloc", "Default Portable Mapped WriteCombined"),
    ...prefixed(
      "cudaDriverEntryPoint",
      "HIP_GET_PROC_ADDRESS_",
      "Success=SUCCESS SymbolNotFound=SYMBOL_NOT_FOUND VersionNotSufficent=VERSION_NOT_SUFFICIENT",
    ),
    ...driverConstants("", "CU_", inDriverApi),
    ...driverConstants(
      "",
      "CUDA_",
      `ARRAY3D_SURFACE_LDST=ArraySurfaceLoadStore
       GraphInstantiateMultipleCtxsNotSupported=GraphInstantiateMultipleDevicesNotSupported
       CooperativeLaunchMultiDeviceNoPreLaunchSync=CooperativeLaunchMultiDeviceNoPreSync
       CooperativeLaunchMultiDeviceNoPostLaunchSync=CooperativeLaunchMultiDeviceNoPostSync`,
    ),
    ...constants("Library", "CU_LIBRARY_", "HostUniversalFunctionAndDataTable BinaryIsPreserved"),
    ...prefixed("CU_", "HIP_", keptInCapitals),
    ...prefixed("CU_JIT_", "HIPRTC_JIT_", linkerOptions),
    ...prefixed("CUDA_", "HIP_", "IPC_HANDLE_SIZE {R,C}_{8I,8U,16F,16BF,32I,32U,32F,64F}"),
    ...renamed("__CUDACC__=__HIPCC__"),
  ];
}
