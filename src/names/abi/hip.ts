// The ABI of HIP 6.3, with the names that HIP has added up to 7.1. api.ts explains how to read it.
import type { ApiText } from "./api.js";

export const hip: ApiText = {
  status: "hipError_t",
  constants: `
hipDeviceProp_t=hipDeviceProp_tR0600
HIP_{TRSA_OVERRIDE_FORMAT=1,TRSF_READ_AS_INTEGER=1,TRSF_NORMALIZED_COORDINATES=2,TRSF_SRGB=16}
hipTexture{Type1D=1,Type2D=2,Type3D=3,TypeCubemap=12,Type1DLayered=241,Type2DLayered=242,TypeCubemapLayered=252}
HIP_IMAGE_OBJECT_SIZE_DWORD=12 HIP_SAMPLER_OBJECT_{SIZE_DWORD=8,OFFSET_DWORD=HIP_IMAGE_OBJECT_SIZE_DWORD}
HIP_TEXTURE_OBJECT_SIZE_DWORD=20 HIP_LAUNCH_PARAM_{BUFFER_POINTER=(void*)1,BUFFER_SIZE=(void*)2,END=(void*)3}
hipIpcMemLazyEnablePeerAccess=1 HIP_IPC_HANDLE_SIZE=64 hipStream{Default=0,NonBlocking=1}
hipEvent{Default=0,BlockingSync=1,DisableTiming=2,Interprocess=4,DisableSystemFence=0x20000000}
hipEventReleaseTo{Device=0x40000000,System=0x80000000}
hipHost{MallocDefault=0,AllocDefault=0,MallocPortable=1,AllocPortable=1,MallocMapped=2,AllocMapped=2}
hipHost{MallocWriteCombined=4,AllocWriteCombined=4}
hipHostMalloc{NumaUser=0x20000000,Coherent=0x40000000,NonCoherent=0x80000000} hipMemAttach{Global=1,Host=2,Single=4}
hipDeviceMalloc{Default=0,Finegrained=1} hipMallocSignalMemory=2 hipDeviceMalloc{Uncached=3,Contiguous=4}
hipHostRegister{Default=0,Portable=1,Mapped=2,IoMemory=4,ReadOnly=8} hipExtHostRegisterCoarseGrained=8
hipDeviceSchedule{Auto=0,Spin=1,Yield=2,BlockingSync=4,Mask=7} hipDevice{MapHost=8,LmemResizeToMax=16}
hipArray{Default=0,Layered=1,SurfaceLoadStore=2,Cubemap=4,TextureGather=8}
hipOccupancy{Default=0,DisableCachingOverride=1} hipCooperativeLaunchMultiDeviceNo{PreSync=1,PostSync=2}
hip{CpuDeviceId=-1,InvalidDeviceId=-2,ExtAnyOrderLaunch=1} hipStreamWaitValue{Gte=0,Eq=1,And=2,Nor=3}
hip{StreamPerThread=(hipStream_t)2,StreamLegacy=(hipStream_t)1,ExternalMemoryDedicated=1}
hipKernelNode{AttrID=hipLaunchAttributeID,AttributeAccessPolicyWindow=hipLaunchAttributeAccessPolicyWindow}
hipKernelNodeAttribute{Cooperative=hipLaunchAttributeCooperative,Priority=hipLaunchAttributePriority}
hipKernelNodeAttrValue=hipLaunchAttributeValue hipGraphKernelNodePort{Default=0,LaunchCompletion=2,Programmatic=1}
hipEvent{RecordDefault=0,RecordExternal=1,WaitDefault=0,WaitExternal=1}
hipEnable{Default=0,LegacyStream=1,PerThreadDefaultStream=2}
hip{HostMallocUncached=0x10000000,HostAllocUncached=hipHostMallocUncached,ExtHostRegisterUncached=0x80000000}
hipStream{AttrID=hipLaunchAttributeID,AttributeAccessPolicyWindow=hipLaunchAttributeAccessPolicyWindow}
hipStreamAttributeSynchronizationPolicy=hipLaunchAttributeSynchronizationPolicy
hipStreamAttributeMemSyncDomain{Map=hipLaunchAttributeMemSyncDomainMap,=hipLaunchAttributeMemSyncDomain}
hipStream{AttributePriority=hipLaunchAttributePriority,AttrValue=hipLaunchAttributeValue}
hipDrvLaunchAttributeCooperative=hipLaunchAttributeCooperative
hipDrvLaunchAttribute{ID=hipLaunchAttributeID,Value=hipLaunchAttributeValue,=hipLaunchAttribute}`,
  deviceTypes: `
dim3{,}: struct(uint: x y z)
hipTextureObject_t: __hip_texture*
hipSurfaceObject_t: __hip_surface*`,
  types: `
hipDeviceArch_t{,}: struct(bit: hasGlobalInt32Atomics hasGlobalFloatAtomicExch hasSharedInt32Atomics
  hasSharedFloatAtomicExch hasFloatAtomicAdd hasGlobalInt64Atomics hasSharedInt64Atomics hasDoubles hasWarpVote
  hasWarpBallot hasWarpShuffle hasFunnelShift hasThreadFenceSystem hasSyncThreadsExt hasSurfaceFuncs has3dGrid
  hasDynamicParallelism)
hipUUID{_t,}: struct(char[16]: bytes)
hipDeviceProp_tR0600{,}: struct(char[256]: name; hipUUID: uuid; char[8]: luid; uint: luidDeviceNodeMask;
  size_t: totalGlobalMem sharedMemPerBlock; int: regsPerBlock warpSize; size_t: memPitch; int: maxThreadsPerBlock;
  int[3]: maxThreadsDim maxGridSize; int: clockRate; size_t: totalConstMem; int: major minor; size_t: textureAlignment
  texturePitchAlignment; int: deviceOverlap multiProcessorCount kernelExecTimeoutEnabled integrated canMapHostMemory
  computeMode maxTexture1D maxTexture1DMipmap maxTexture1DLinear; int[2]: maxTexture2D maxTexture2DMipmap;
  int[3]: maxTexture2DLinear; int[2]: maxTexture2DGather; int[3]: maxTexture3D maxTexture3DAlt; int: maxTextureCubemap;
  int[2]: maxTexture1DLayered; int[3]: maxTexture2DLayered; int[2]: maxTextureCubemapLayered; int: maxSurface1D;
  int[2]: maxSurface2D; int[3]: maxSurface3D; int[2]: maxSurface1DLayered; int[3]: maxSurface2DLayered;
  int: maxSurfaceCubemap; int[2]: maxSurfaceCubemapLayered; size_t: surfaceAlignment; int: concurrentKernels ECCEnabled
  pciBusID pciDeviceID pciDomainID tccDriver asyncEngineCount unifiedAddressing memoryClockRate memoryBusWidth
  l2CacheSize persistingL2CacheMaxSize maxThreadsPerMultiProcessor streamPrioritiesSupported globalL1CacheSupported
  localL1CacheSupported; size_t: sharedMemPerMultiprocessor; int: regsPerMultiprocessor managedMemory isMultiGpuBoard
  multiGpuBoardGroupID hostNativeAtomicSupported singleToDoublePrecisionPerfRatio pageableMemoryAccess
  concurrentManagedAccess computePreemptionSupported canUseHostPointerForRegisteredMem cooperativeLaunch
  cooperativeMultiDeviceLaunch; size_t: sharedMemPerBlockOptin; int: pageableMemoryAccessUsesHostPageTables
  directManagedMemAccessFromHost maxBlocksPerMultiProcessor accessPolicyMaxWindowSize;
  size_t: reservedSharedMemPerBlock; int: hostRegisterSupported sparseHipArraySupported hostRegisterReadOnlySupported
  timelineSemaphoreInteropSupported memoryPoolsSupported gpuDirectRDMASupported; uint: gpuDirectRDMAFlushWritesOptions;
  int: gpuDirectRDMAWritesOrdering; uint: memoryPoolSupportedHandleTypes; int: deferredMappingHipArraySupported
  ipcEventSupported clusterLaunch unifiedFunctionPointers; int[63]: reserved; int[32]: hipReserved;
  char[256]: gcnArchName; size_t: maxSharedMemoryPerMultiProcessor; int: clockInstructionRate; hipDeviceArch_t: arch;
  uint*: hdpMemFlushCntl hdpRegFlushCntl; int: cooperativeMultiDeviceUnmatchedFunc
  cooperativeMultiDeviceUnmatchedGridDim cooperativeMultiDeviceUnmatchedBlockDim
  cooperativeMultiDeviceUnmatchedSharedMem isLargeBar asicRevision)
hipMemoryType{,}: enum hipMemoryType{Unregistered,Host,Device,Managed,Array=10,Unified}
hipPointerAttribute_t{,}: struct(hipMemoryType: type; int: device; void*: devicePointer hostPointer; int: isManaged;
  uint: allocationFlags)
hipError_t{,}: enum hipSuccess
  hipError{InvalidValue,OutOfMemory,MemoryAllocation=2,NotInitialized,InitializationError=3,Deinitialized}
  hipErrorProfiler{Disabled,NotInitialized,AlreadyStarted,AlreadyStopped}
  hipErrorInvalid{Configuration,PitchValue=12,Symbol,DevicePointer=17,MemcpyDirection=21}
  hipError{InsufficientDriver=35,MissingConfiguration=52,PriorLaunchFailure,InvalidDeviceFunction=98,NoDevice=100}
  hipErrorInvalid{Device,Image=200,Context}
  hipError{ContextAlreadyCurrent,MapFailed=205,MapBufferObjectFailed=205,UnmapFailed,ArrayIsMapped,AlreadyMapped}
  hipError{NoBinaryForGpu,AlreadyAcquired,NotMapped,NotMappedAsArray,NotMappedAsPointer,ECCNotCorrectable}
  hipError{UnsupportedLimit,ContextAlreadyInUse,PeerAccessUnsupported,InvalidKernelFile,InvalidGraphicsContext}
  hipError{InvalidSource=300,FileNotFound,SharedObjectSymbolNotFound,SharedObjectInitFailed,OperatingSystem}
  hipError{InvalidHandle=400,InvalidResourceHandle=400,IllegalState,NotFound=500,NotReady=600,IllegalAddress=700}
  hipError{LaunchOutOfResources,LaunchTimeOut,PeerAccessAlreadyEnabled=704,PeerAccessNotEnabled}
  hipError{SetOnActiveProcess=708,ContextIsDestroyed,Assert,HostMemoryAlreadyRegistered=712}
  hipError{HostMemoryNotRegistered,LaunchFailure=719,CooperativeLaunchTooLarge,NotSupported=801}
  hipErrorStreamCapture{Unsupported=900,Invalidated,Merge,Unmatched,Unjoined,Isolation,Implicit}
  hipError{CapturedEvent,StreamCaptureWrongThread,GraphExecUpdateFailure=910,InvalidChannelDescriptor}
  hipError{InvalidTexture,Unknown=999,RuntimeMemory=1052,RuntimeOther,Tbd}
hipDeviceAttribute_t{,}: enum
  hipDeviceAttribute{CudaCompatibleBegin,EccEnabled=0,AccessPolicyMaxWindowSize,AsyncEngineCount,CanMapHostMemory}
  hipDeviceAttribute{CanUseHostPointerForRegisteredMem,ClockRate,ComputeMode,ComputePreemptionSupported}
  hipDeviceAttribute{ConcurrentKernels,ConcurrentManagedAccess,CooperativeLaunch,CooperativeMultiDeviceLaunch}
  hipDeviceAttribute{DeviceOverlap,DirectManagedMemAccessFromHost,GlobalL1CacheSupported}
  hipDeviceAttribute{HostNativeAtomicSupported,Integrated,IsMultiGpuBoard,KernelExecTimeout,L2CacheSize}
  hipDeviceAttribute{LocalL1CacheSupported,Luid,LuidDeviceNodeMask,ComputeCapabilityMajor,ManagedMemory}
  hipDeviceAttributeMax{BlocksPerMultiProcessor,BlockDimX,BlockDimY,BlockDimZ,GridDimX,GridDimY,GridDimZ}
  hipDeviceAttributeMax{Surface1D,Surface1DLayered,Surface2D,Surface2DLayered,Surface3D,SurfaceCubemap}
  hipDeviceAttributeMax{SurfaceCubemapLayered,Texture1DWidth,Texture1DLayered,Texture1DLinear,Texture1DMipmap}
  hipDeviceAttributeMax{Texture2DWidth,Texture2DHeight,Texture2DGather,Texture2DLayered,Texture2DLinear}
  hipDeviceAttributeMax{Texture2DMipmap,Texture3DWidth,Texture3DHeight,Texture3DDepth,Texture3DAlt,TextureCubemap}
  hipDeviceAttributeMax{TextureCubemapLayered,ThreadsDim,ThreadsPerBlock,ThreadsPerMultiProcessor,Pitch}
  hipDeviceAttribute{MemoryBusWidth,MemoryClockRate,ComputeCapabilityMinor,MultiGpuBoardGroupID}
  hipDeviceAttribute{MultiprocessorCount,Unused1,PageableMemoryAccess,PageableMemoryAccessUsesHostPageTables}
  hipDeviceAttribute{PciBusId,PciDeviceId,PciDomainId,PciDomainID=69,PersistingL2CacheMaxSize}
  hipDeviceAttributeMaxRegistersPer{Block,Multiprocessor}
  hipDeviceAttribute{ReservedSharedMemPerBlock,MaxSharedMemoryPerBlock,SharedMemPerBlockOptin}
  hipDeviceAttribute{SharedMemPerMultiprocessor,SingleToDoublePrecisionPerfRatio,StreamPrioritiesSupported}
  hipDeviceAttribute{SurfaceAlignment,TccDriver,TextureAlignment,TexturePitchAlignment,TotalConstantMemory}
  hipDeviceAttribute{TotalGlobalMem,UnifiedAddressing,Unused2,WarpSize,MemoryPoolsSupported}
  hipDeviceAttribute{VirtualMemoryManagementSupported,HostRegisterSupported,MemoryPoolSupportedHandleTypes}
  hipDeviceAttribute{CudaCompatibleEnd=0x270f,AmdSpecificBegin,ClockInstructionRate=0x2710,Unused3}
  hipDeviceAttribute{MaxSharedMemoryPerMultiprocessor,Unused4,Unused5,HdpMemFlushCntl,HdpRegFlushCntl}
  hipDeviceAttributeCooperativeMultiDeviceUnmatched{Func,GridDim,BlockDim,SharedMem}
  hipDeviceAttribute{IsLargeBar,AsicRevision,CanUseStreamWaitValue,ImageSupport,PhysicalMultiProcessorCount}
  hipDeviceAttribute{FineGrainSupport,WallClockRate,NumberOfXccs,MaxAvailableVgprsPerThread,PciChipId}
  hipDeviceAttribute{AmdSpecificEnd=0x4e1f,VendorSpecificBegin}
hipDriverProcAddressQueryResult{,}: enum HIP_GET_PROC_ADDRESS_{SUCCESS,SYMBOL_NOT_FOUND,VERSION_NOT_SUFFICIENT}
hipComputeMode: enum hipComputeMode{Default,Exclusive,Prohibited,ExclusiveProcess}
hipFlushGPUDirectRDMAWritesOptions: enum hipFlushGPUDirectRDMAWritesOption{Host=1,MemOps}
hipGPUDirectRDMAWritesOrdering: enum hipGPUDirectRDMAWritesOrdering{None,Owner=100,AllDevices=200}
hipDeviceptr_t: void*
hipChannelFormatKind{,}: enum hipChannelFormatKind{Signed,Unsigned,Float,None}
hipChannelFormatDesc{,}: struct(int: x y z w; hipChannelFormatKind: f)
hipArray_t: hipArray*
hipArray_const_t: const hipArray*
hipArray_Format{,}: enum HIP_AD_FORMAT_UNSIGNED_{INT8=1,INT16,INT32}
  HIP_AD_FORMAT_{SIGNED_INT8=8,SIGNED_INT16,SIGNED_INT32,HALF=16,FLOAT=32}
HIP_ARRAY_DESCRIPTOR{,}: struct(size_t: Width Height; hipArray_Format: Format; uint: NumChannels)
HIP_ARRAY3D_DESCRIPTOR{,}: struct(size_t: Width Height Depth; hipArray_Format: Format; uint: NumChannels Flags)
hip_Memcpy2D{,}: struct(size_t: srcXInBytes srcY; hipMemoryType: srcMemoryType; const void*: srcHost;
  hipDeviceptr_t: srcDevice; hipArray_t: srcArray; size_t: srcPitch dstXInBytes dstY; hipMemoryType: dstMemoryType;
  void*: dstHost; hipDeviceptr_t: dstDevice; hipArray_t: dstArray; size_t: dstPitch WidthInBytes Height)
hipMipmappedArray{,}: struct(void*: data; hipChannelFormatDesc: desc; uint: type width height depth min_mipmap_level
  max_mipmap_level flags; hipArray_Format: format; uint: num_channels)
hipMipmappedArray_t hipmipmappedArray: hipMipmappedArray*
hipMipmappedArray_const_t: const hipMipmappedArray*
hipResourceType{,}: enum hipResourceType{Array,MipmappedArray,Linear,Pitch2D}
HIPresourcetype_enum HIPresourcetype hipResourcetype: enum HIP_RESOURCE_TYPE_{ARRAY,MIPMAPPED_ARRAY,LINEAR,PITCH2D}
HIPaddress_mode{_enum,}: enum HIP_TR_ADDRESS_MODE_{WRAP,CLAMP,MIRROR,BORDER}
HIPfilter_mode{_enum,}: enum HIP_TR_FILTER_MODE_{POINT,LINEAR}
HIP_TEXTURE_DESC{_st,}: struct(HIPaddress_mode[3]: addressMode; HIPfilter_mode: filterMode; uint: flags maxAnisotropy;
  HIPfilter_mode: mipmapFilterMode; float: mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp;
  float[4]: borderColor; int[12]: reserved)
hipResourceViewFormat{,}: enum
  hipResViewFormat{None,UnsignedChar1,UnsignedChar2,UnsignedChar4,SignedChar1,SignedChar2,SignedChar4}
  hipResViewFormatUnsigned{Short1,Short2,Short4}
  hipResViewFormat{SignedShort1,SignedShort2,SignedShort4,UnsignedInt1,UnsignedInt2,UnsignedInt4,SignedInt1}
  hipResViewFormat{SignedInt2,SignedInt4,Half1,Half2,Half4,Float1,Float2,Float4}
  hipResViewFormatUnsignedBlock{Compressed1,Compressed2,Compressed3,Compressed4}
  hipResViewFormat{SignedBlockCompressed4,UnsignedBlockCompressed5,SignedBlockCompressed5}
  hipResViewFormat{UnsignedBlockCompressed6H,SignedBlockCompressed6H,UnsignedBlockCompressed7}
HIPresourceViewFormat{_enum,}: enum
  HIP_RES_VIEW_FORMAT_{NONE,UINT_1X8,UINT_2X8,UINT_4X8,SINT_1X8,SINT_2X8,SINT_4X8,UINT_1X16,UINT_2X16,UINT_4X16}
  HIP_RES_VIEW_FORMAT_{SINT_1X16,SINT_2X16,SINT_4X16,UINT_1X32,UINT_2X32,UINT_4X32,SINT_1X32,SINT_2X32,SINT_4X32}
  HIP_RES_VIEW_FORMAT_FLOAT_{1X16,2X16,4X16,1X32,2X32,4X32} HIP_RES_VIEW_FORMAT_UNSIGNED_{BC1,BC2,BC3,BC4}
  HIP_RES_VIEW_FORMAT_{SIGNED_BC4,UNSIGNED_BC5,SIGNED_BC5,UNSIGNED_BC6H,SIGNED_BC6H,UNSIGNED_BC7}
hipResourceDesc{,}: struct(hipResourceType: resType; union(struct(hipArray_t: array): array;
  struct(hipMipmappedArray_t: mipmap): mipmap; struct(void*: devPtr; hipChannelFormatDesc: desc;
  size_t: sizeInBytes): linear; struct(void*: devPtr; hipChannelFormatDesc: desc; size_t: width height
  pitchInBytes): pitch2D): res)
HIP_RESOURCE_DESC{_st,}: struct(HIPresourcetype: resType; union(struct(hipArray_t: hArray): array;
  struct(hipMipmappedArray_t: hMipmappedArray): mipmap; struct(hipDeviceptr_t: devPtr; hipArray_Format: format;
  uint: numChannels; size_t: sizeInBytes): linear; struct(hipDeviceptr_t: devPtr; hipArray_Format: format;
  uint: numChannels; size_t: width height pitchInBytes): pitch2D; struct(int[32]: reserved): reserved): res;
  uint: flags)
hipResourceViewDesc: struct(hipResourceViewFormat: format; size_t: width height depth; uint: firstMipmapLevel
  lastMipmapLevel firstLayer lastLayer)
HIP_RESOURCE_VIEW_DESC{_st,}: struct(HIPresourceViewFormat: format; size_t: width height depth; uint: firstMipmapLevel
  lastMipmapLevel firstLayer lastLayer; uint[16]: reserved)
hipMemcpyKind{,}: enum hipMemcpy{HostToHost,HostToDevice,DeviceToHost,DeviceToDevice,Default,DeviceToDeviceNoCU=1024}
hipPitchedPtr{,}: struct(void*: ptr; size_t: pitch xsize ysize)
hipExtent{,}: struct(size_t: width height depth)
hipPos{,}: struct(size_t: x y z)
hipMemcpy3DParms{,}: struct(hipArray_t: srcArray; hipPos: srcPos; hipPitchedPtr: srcPtr; hipArray_t: dstArray;
  hipPos: dstPos; hipPitchedPtr: dstPtr; hipExtent: extent; hipMemcpyKind: kind)
HIP_MEMCPY3D{,}: struct(size_t: srcXInBytes srcY srcZ srcLOD; hipMemoryType: srcMemoryType; const void*: srcHost;
  hipDeviceptr_t: srcDevice; hipArray_t: srcArray; size_t: srcPitch srcHeight dstXInBytes dstY dstZ dstLOD;
  hipMemoryType: dstMemoryType; void*: dstHost; hipDeviceptr_t: dstDevice; hipArray_t: dstArray; size_t: dstPitch
  dstHeight WidthInBytes Height Depth)
hipFunction_attribute{,}: enum HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
  HIP_FUNC_ATTRIBUTE_{SHARED_SIZE_BYTES,CONST_SIZE_BYTES,LOCAL_SIZE_BYTES,NUM_REGS,PTX_VERSION,BINARY_VERSION}
  HIP_FUNC_ATTRIBUTE_{CACHE_MODE_CA,MAX_DYNAMIC_SHARED_SIZE_BYTES,PREFERRED_SHARED_MEMORY_CARVEOUT,MAX}
hipPointer_attribute{,}: enum
  HIP_POINTER_ATTRIBUTE_{CONTEXT=1,MEMORY_TYPE,DEVICE_POINTER,HOST_POINTER,P2P_TOKENS,SYNC_MEMOPS,BUFFER_ID}
  HIP_POINTER_ATTRIBUTE_{IS_MANAGED,DEVICE_ORDINAL,IS_LEGACY_HIP_IPC_CAPABLE,RANGE_START_ADDR,RANGE_SIZE,MAPPED}
  HIP_POINTER_ATTRIBUTE_{ALLOWED_HANDLE_TYPES,IS_GPU_DIRECT_RDMA_CAPABLE,ACCESS_FLAGS,MEMPOOL_HANDLE}
hipTextureAddressMode: enum hipAddressMode{Wrap,Clamp,Mirror,Border}
hipTextureFilterMode: enum hipFilterMode{Point,Linear}
hipTextureReadMode: enum hipReadMode{ElementType,NormalizedFloat}
textureReference{,}: struct(int: normalized; hipTextureReadMode: readMode; hipTextureFilterMode: filterMode;
  hipTextureAddressMode[3]: addressMode; hipChannelFormatDesc: channelDesc; int: sRGB; uint: maxAnisotropy;
  hipTextureFilterMode: mipmapFilterMode; float: mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp;
  hipTextureObject_t: textureObject; int: numChannels; hipArray_Format: format)
hipTextureDesc{,}: struct(hipTextureAddressMode[3]: addressMode; hipTextureFilterMode: filterMode;
  hipTextureReadMode: readMode; int: sRGB; float[4]: borderColor; int: normalizedCoords; uint: maxAnisotropy;
  hipTextureFilterMode: mipmapFilterMode; float: mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp)
surfaceReference: struct(hipSurfaceObject_t: surfaceObject)
hipCtx_t: ihipCtx_t*
hipDevice_t: int
hipDeviceP2PAttr{,}: enum hipDevP2PAttr{PerformanceRank,AccessSupported,NativeAtomicSupported,HipArrayAccessSupported}
hipStream_t: ihipStream_t*
hipIpcMemHandle_st hipIpcMemHandle_t: struct(char[64]: reserved)
hipIpcEventHandle_st hipIpcEventHandle_t: struct(char[64]: reserved)
hipModule_t: ihipModule_t*
hipFunction_t: ihipModuleSymbol_t*
hipMemPool_t: ihipMemPoolHandle_t*
hipFuncAttributes{,}: struct(int: binaryVersion cacheModeCA; size_t: constSizeBytes localSizeBytes;
  int: maxDynamicSharedSizeBytes maxThreadsPerBlock numRegs preferredShmemCarveout ptxVersion; size_t: sharedSizeBytes)
hipEvent_t: ihipEvent_t*
hipLimit_t: enum hipLimit{StackSize,PrintfFifoSize,MallocHeapSize} hipExtLimitScratch{Min=0x1000,Max,Current}
  hipLimitRange
hipStreamBatchMemOpType{,}: enum
  hipStreamMemOp{WaitValue32=1,WriteValue32,WaitValue64=4,WriteValue64,Barrier,FlushRemoteWrites=3}
hipStreamBatchMemOpParams{_union,}: union(hipStreamBatchMemOpType: operation; struct(hipStreamBatchMemOpType: operation;
  hipDeviceptr_t: address; union(uint32_t: value; uint64_t: value64): _; uint: flags; hipDeviceptr_t: alias): waitValue;
  struct(hipStreamBatchMemOpType: operation; hipDeviceptr_t: address; union(uint32_t: value; uint64_t: value64): _;
  uint: flags; hipDeviceptr_t: alias): writeValue; struct(hipStreamBatchMemOpType: operation; uint: flags):
  flushRemoteWrites; struct(hipStreamBatchMemOpType: operation; uint: flags): memoryBarrier; uint64_t[6]: pad)
hipBatchMemOpNodeParams{,}: struct(hipCtx_t: ctx; uint: count; hipStreamBatchMemOpParams*: paramArray; uint: flags)
hipMemoryAdvise{,}: enum
  hipMemAdvise{SetReadMostly=1,UnsetReadMostly,SetPreferredLocation,UnsetPreferredLocation,SetAccessedBy}
  hipMemAdvise{UnsetAccessedBy,SetCoarseGrain=100,UnsetCoarseGrain}
hipMemRangeCoherencyMode{,}: enum hipMemRangeCoherencyMode{FineGrain,CoarseGrain,Indeterminate}
hipMemRangeAttribute{,}: enum
  hipMemRangeAttribute{ReadMostly=1,PreferredLocation,AccessedBy,LastPrefetchLocation,CoherencyMode=100}
hipMemPoolAttr{,}: enum hipMemPoolReuse{FollowEventDependencies=1,AllowOpportunistic,AllowInternalDependencies}
  hipMemPoolAttr{ReleaseThreshold,ReservedMemCurrent,ReservedMemHigh,UsedMemCurrent,UsedMemHigh}
hipMemLocationType{,}: enum hipMemLocationType{Invalid,None=0,Device,Host,HostNuma,HostNumaCurrent}
hipMemLocation{,}: struct(hipMemLocationType: type; int: id)
hipMemAccessFlags{,}: enum hipMemAccessFlagsProt{None,Read,ReadWrite=3}
hipMemAccessDesc{,}: struct(hipMemLocation: location; hipMemAccessFlags: flags)
hipMemAllocationType{,}: enum hipMemAllocationType{Invalid,Pinned,Uncached=0x40000000,Max=0x7fffffff}
hipMemAllocationHandleType{,}: enum hipMemHandleType{None,PosixFileDescriptor,Win32,Win32Kmt=4}
hipMemPoolProps{,}: struct(hipMemAllocationType: allocType; hipMemAllocationHandleType: handleTypes;
  hipMemLocation: location; void*: win32SecurityAttributes; size_t: maxSize; uchar[56]: reserved)
hipMemPoolPtrExportData{,}: struct(uchar[64]: reserved)
hipJitOption{,}: enum
  hipJitOption{MaxRegisters,ThreadsPerBlock,WallTime,InfoLogBuffer,InfoLogBufferSizeBytes,ErrorLogBuffer}
  hipJitOption{ErrorLogBufferSizeBytes,OptimizationLevel,TargetFromContext,Target,FallbackStrategy}
  hipJitOption{GenerateDebugInfo,LogVerbose,GenerateLineInfo,CacheMode,Sm3xOpt,FastCompile}
  hipJitOptionGlobalSymbol{Names,Addresses,Count}
  hipJitOption{Lto,Ftz,PrecDiv,PrecSqrt,Fma,PositionIndependentCode,MinCTAPerSM,MaxThreadsPerBlock}
  hipJitOption{OverrideDirectiveValues,NumOptions,IRtoISAOptExt=0x2710,IRtoISAOptCountExt}
hipFuncAttribute{,}: enum hipFuncAttribute{MaxDynamicSharedMemorySize=8,PreferredSharedMemoryCarveout,Max}
hipFuncCache_t{,}: enum hipFuncCachePrefer{None,Shared,L1,Equal}
hipSharedMemConfig{,}: enum hipSharedMemBankSize{Default,FourByte,EightByte}
hipLaunchParams{_t,}: struct(void*: func; dim3: gridDim blockDim; void**: args; size_t: sharedMem; hipStream_t: stream)
hipFunctionLaunchParams{_t,}: struct(hipFunction_t: function; uint: gridDimX gridDimY gridDimZ blockDimX blockDimY
  blockDimZ sharedMemBytes; hipStream_t: hStream; void**: kernelParams)
hipExternalMemoryHandleType{_enum,}: enum hipExternalMemoryHandleTypeOpaque{Fd=1,Win32,Win32Kmt}
  hipExternalMemoryHandleType{D3D12Heap,D3D12Resource,D3D11Resource,D3D11ResourceKmt,NvSciBuf}
hipExternalMemoryHandleDesc{_st,}: struct(hipExternalMemoryHandleType: type; union(int: fd; struct(void*: handle;
  const void*: name): win32; const void*: nvSciBufObject): handle; ullong: size; uint: flags; uint[16]: reserved)
hipExternalMemoryBufferDesc{_st,}: struct(ullong: offset size; uint: flags; uint[16]: reserved)
hipExternalMemoryMipmappedArrayDesc{_st,}: struct(ullong: offset; hipChannelFormatDesc: formatDesc; hipExtent: extent;
  uint: flags numLevels)
hipExternalMemory_t: void*
hipExternalSemaphoreHandleType{_enum,}: enum
  hipExternalSemaphoreHandleType{OpaqueFd=1,OpaqueWin32,OpaqueWin32Kmt,D3D12Fence,D3D11Fence,NvSciSync,KeyedMutex}
  hipExternalSemaphoreHandleType{KeyedMutexKmt,TimelineSemaphoreFd,TimelineSemaphoreWin32}
hipExternalSemaphoreHandleDesc{_st,}: struct(hipExternalSemaphoreHandleType: type; union(int: fd; struct(void*: handle;
  const void*: name): win32; const void*: NvSciSyncObj): handle; uint: flags; uint[16]: reserved)
hipExternalSemaphore_t: void*
hipExternalSemaphoreSignalParams{_st,}: struct(struct(struct(ullong: value): fence; union(void*: fence;
  ullong: reserved): nvSciSync; struct(ullong: key): keyedMutex; uint[12]: reserved): params; uint: flags;
  uint[16]: reserved)
hipExternalSemaphoreWaitParams{_st,}: struct(struct(struct(ullong: value): fence; union(void*: fence;
  ullong: reserved): nvSciSync; struct(ullong: key; uint: timeoutMs): keyedMutex; uint[10]: reserved): params;
  uint: flags; uint[16]: reserved)
hipGraphicsRegisterFlags{,}: enum
  hipGraphicsRegisterFlags{None,ReadOnly,WriteDiscard,SurfaceLoadStore=4,TextureGather=8}
_hipGraphicsResource hipGraphicsResource: opaque
hipGraphicsResource_t: hipGraphicsResource*
hipGraph_t: ihipGraph*
hipGraphNode_t: hipGraphNode*
hipGraphExec_t: hipGraphExec*
hipUserObject_t: hipUserObject*
hipGraphNodeType{,}: enum
  hipGraphNodeType{Kernel,Memcpy,Memset,Host,Graph,Empty,WaitEvent,EventRecord,ExtSemaphoreSignal}
  hipGraphNodeType{ExtSemaphoreWait,MemAlloc,MemFree,MemcpyFromSymbol,MemcpyToSymbol,BatchMemOp,Count}
hipHostFn_t: void(void*)
hipHostNodeParams{,}: struct(hipHostFn_t: fn; void*: userData)
hipKernelNodeParams{,}: struct(dim3: blockDim; void**: extra; void*: func; dim3: gridDim; void**: kernelParams;
  uint: sharedMemBytes)
hipMemsetParams{,}: struct(void*: dst; uint: elementSize; size_t: height pitch; uint: value; size_t: width)
hipMemAllocNodeParams{,}: struct(hipMemPoolProps: poolProps; const hipMemAccessDesc*: accessDescs;
  size_t: accessDescCount bytesize; void*: dptr)
hipAccessProperty{,}: enum hipAccessProperty{Normal,Streaming,Persisting}
hipAccessPolicyWindow{,}: struct(void*: base_ptr; hipAccessProperty: hitProp; float: hitRatio;
  hipAccessProperty: missProp; size_t: num_bytes)
hipLaunchAttributeID{,}: enum hipLaunchAttributeAccessPolicyWindow=1
  hipLaunchAttribute{Cooperative,SynchronizationPolicy,Priority=8,MemSyncDomainMap,MemSyncDomain,Max}
hipLaunchAttributeValue{,}: union(hipAccessPolicyWindow: accessPolicyWindow; int: cooperative priority;
  hipSynchronizationPolicy: syncPolicy; hipLaunchMemSyncDomainMap: memSyncDomainMap;
  hipLaunchMemSyncDomain: memSyncDomain)
HIP_MEMSET_NODE_PARAMS{,}: struct(hipDeviceptr_t: dst; size_t: pitch; uint: value elementSize; size_t: width height)
hipGraphExecUpdateResult{,}: enum hipGraphExecUpdate{Success,Error,ErrorTopologyChanged,ErrorNodeTypeChanged}
  hipGraphExecUpdateError{FunctionChanged,ParametersChanged,NotSupported,UnsupportedFunctionChange}
hipStreamCaptureMode{,}: enum hipStreamCaptureMode{Global,ThreadLocal,Relaxed}
hipStreamCaptureStatus{,}: enum hipStreamCaptureStatus{None,Active,Invalidated}
hipStreamUpdateCaptureDependenciesFlags{,}: enum hipStream{AddCaptureDependencies,SetCaptureDependencies}
hipGraphMemAttributeType{,}: enum hipGraphMemAttr{UsedMemCurrent,UsedMemHigh,ReservedMemCurrent,ReservedMemHigh}
hipUserObjectFlags{,}: enum hipUserObjectNoDestructorSync=1
hipUserObjectRetainFlags{,}: enum hipGraphUserObjectMove=1
hipGraphInstantiateFlags{,}: enum hipGraphInstantiateFlag{AutoFreeOnLaunch=1,Upload,DeviceLaunch=4,UseNodePriority=8}
hipGraphDebugDotFlags: enum
  hipGraphDebugDotFlags{Verbose=1,KernelNodeParams=4,MemcpyNodeParams=8,MemsetNodeParams=16,HostNodeParams=32}
  hipGraphDebugDotFlags{EventNodeParams=64,ExtSemasSignalNodeParams=128,ExtSemasWaitNodeParams=256}
  hipGraphDebugDotFlags{KernelNodeAttributes=512,Handles=1024}
hipGraphInstantiateResult{,}: enum
  hipGraphInstantiate{Success,Error,InvalidStructure,NodeOperationNotSupported,MultipleDevicesNotSupported}
hipGraphInstantiateParams{,}: struct(hipGraphNode_t: errNode_out; ullong: flags; hipGraphInstantiateResult: result_out;
  hipStream_t: uploadStream)
hipMemAllocationProp{,}: struct(hipMemAllocationType: type; union(hipMemAllocationHandleType: requestedHandleType
  requestedHandleTypes): _; hipMemLocation: location; void*: win32HandleMetaData; struct(uchar: compressionType
  gpuDirectRDMACapable; ushort: usage): allocFlags)
hipExternalSemaphoreSignalNodeParams{,}: struct(hipExternalSemaphore_t*: extSemArray;
  const hipExternalSemaphoreSignalParams*: paramsArray; uint: numExtSems)
hipExternalSemaphoreWaitNodeParams{,}: struct(hipExternalSemaphore_t*: extSemArray;
  const hipExternalSemaphoreWaitParams*: paramsArray; uint: numExtSems)
hipMemGenericAllocationHandle_t: ihipMemGenericAllocationHandle*
hipMemAllocationGranularity_flags{,}: enum hipMemAllocationGranularity{Minimum,Recommended}
hipMemHandleType{,}: enum hipMemHandleTypeGeneric
hipMemOperationType{,}: enum hipMemOperationType{Map=1,Unmap}
hipArraySparseSubresourceType{,}: enum hipArraySparseSubresourceType{SparseLevel,Miptail}
hipArrayMapInfo{,}: struct(hipResourceType: resourceType; union(hipMipmappedArray: mipmap; hipArray_t: array): resource;
  hipArraySparseSubresourceType: subresourceType; union(struct(uint: level layer offsetX offsetY offsetZ extentWidth
  extentHeight extentDepth): sparseLevel; struct(uint: layer; ullong: offset size): miptail): subresource;
  hipMemOperationType: memOperationType; hipMemHandleType: memHandleType;
  union(hipMemGenericAllocationHandle_t: memHandle): memHandle; ullong: offset; uint: deviceBitMask flags;
  uint[2]: reserved)
hipMemcpyNodeParams{,}: struct(int: flags; int[3]: reserved; hipMemcpy3DParms: copyParams)
hipChildGraphNodeParams{,}: struct(hipGraph_t: graph)
hipEventWaitNodeParams{,}: struct(hipEvent_t: event)
hipEventRecordNodeParams{,}: struct(hipEvent_t: event)
hipMemFreeNodeParams{,}: struct(void*: dptr)
hipGraphNodeParams{,}: struct(hipGraphNodeType: type; int[3]: reserved0; union(llong[29]: reserved1;
  hipKernelNodeParams: kernel; hipMemcpyNodeParams: memcpy; hipMemsetParams: memset; hipHostNodeParams: host;
  hipChildGraphNodeParams: graph; hipEventWaitNodeParams: eventWait; hipEventRecordNodeParams: eventRecord;
  hipExternalSemaphoreSignalNodeParams: extSemSignal; hipExternalSemaphoreWaitNodeParams: extSemWait;
  hipMemAllocNodeParams: alloc; hipMemFreeNodeParams: free): _; llong: reserved2)
hipGraphDependencyType{,}: enum hipGraphDependencyType{Default,Programmatic}
hipGraphEdgeData{,}: struct(uchar: from_port; uchar[5]: reserved; uchar: to_port type)
hipStreamCallback_t: void(hipStream_t, hipError_t, void*)
hipDataType{,}: enum
  HIP_{R_32F,R_64F,R_16F,R_8I,C_32F,C_64F,C_16F,C_8I,R_8U,C_8U,R_32I,C_32I,R_32U,C_32U,R_16BF,C_16BF,R_4I,C_4I}
  HIP_{R_4U,C_4U,R_16I,C_16I,R_16U,C_16U,R_64I,C_64I,R_64U,C_64U}
  HIP_R_{8F_E4M3,8F_E5M2,8F_UE8M0,6F_E2M3,6F_E3M2,4F_E2M1,8F_E4M3_FNUZ=1000,8F_E5M2_FNUZ}
hipLibraryPropertyType{,}: enum HIP_LIBRARY_{MAJOR_VERSION,MINOR_VERSION,PATCH_LEVEL}
hipDeviceProp_tR0000{,}: struct(char[256]: name; size_t: totalGlobalMem sharedMemPerBlock; int: regsPerBlock warpSize
  maxThreadsPerBlock; int[3]: maxThreadsDim maxGridSize; int: clockRate memoryClockRate memoryBusWidth;
  size_t: totalConstMem; int: major minor multiProcessorCount l2CacheSize maxThreadsPerMultiProcessor computeMode
  clockInstructionRate; hipDeviceArch_t: arch; int: concurrentKernels pciDomainID pciBusID pciDeviceID;
  size_t: maxSharedMemoryPerMultiProcessor; int: isMultiGpuBoard canMapHostMemory gcnArch; char[256]: gcnArchName;
  int: integrated cooperativeLaunch cooperativeMultiDeviceLaunch maxTexture1DLinear maxTexture1D; int[2]: maxTexture2D;
  int[3]: maxTexture3D; uint*: hdpMemFlushCntl hdpRegFlushCntl; size_t: memPitch textureAlignment texturePitchAlignment;
  int: kernelExecTimeoutEnabled ECCEnabled tccDriver cooperativeMultiDeviceUnmatchedFunc
  cooperativeMultiDeviceUnmatchedGridDim cooperativeMultiDeviceUnmatchedBlockDim
  cooperativeMultiDeviceUnmatchedSharedMem isLargeBar asicRevision managedMemory directManagedMemAccessFromHost
  concurrentManagedAccess pageableMemoryAccess pageableMemoryAccessUsesHostPageTables)
hipJitInputType{,}: enum hipJitInput{Cubin,Ptx,FatBinary,Object,Library,Nvvm} hipJitNumLegacyInputTypes
  hipJitInput{LLVMBitcode=100,LLVMBundledBitcode,LLVMArchivesOfBundledBitcode,Spirv} hipJitNumInputTypes=10
hipJitCacheMode{,}: enum hipJitCacheOption{None,CG,CA}
hipJitFallback{,}: enum hipJitPrefer{PTX,Binary}
hipLibraryOption{_e,}: enum hipLibrary{HostUniversalFunctionAndDataTable,BinaryIsPreserved}
hipMemcpyFlags{,}: enum hipMemcpyFlag{Default,PreferOverlapWithCompute}
hipMemcpySrcAccessOrder{,}: enum hipMemcpySrcAccessOrder{Invalid,Stream,DuringApiCall,Any,Max=0x7fffffff}
hipMemcpyAttributes{,}: struct(hipMemcpySrcAccessOrder: srcAccessOrder; hipMemLocation: srcLocHint dstLocHint;
  uint: flags)
hipMemcpy3DOperandType{,}: enum hipMemcpyOperandType{Pointer=1,Array,Max=0x7fffffff}
hipOffset3D{,}: struct(size_t: x y z)
hipMemcpy3DOperand{,}: struct(hipMemcpy3DOperandType: type; union(struct(void*: ptr; size_t: rowLength layerHeight;
  hipMemLocation: locHint): ptr; struct(hipArray_t: array; hipOffset3D: offset): array): op)
hipMemcpy3DBatchOp{,}: struct(hipMemcpy3DOperand: src dst; hipExtent: extent; hipMemcpySrcAccessOrder: srcAccessOrder;
  uint: flags)
hipMemcpy3DPeerParms{,}: struct(hipArray_t: srcArray; hipPos: srcPos; hipPitchedPtr: srcPtr; int: srcDevice;
  hipArray_t: dstArray; hipPos: dstPos; hipPitchedPtr: dstPtr; int: dstDevice; hipExtent: extent)
hipDriverEntryPointQueryResult{,}: enum hipDriverEntryPoint{Success,SymbolNotFound,VersionNotSufficent}
hipLinkState_t: ihipLinkState_t*
hipLibrary_t: ihipLibrary_t*
hipKernel_t: ihipKernel_t*
hipLaunchMemSyncDomainMap{,}: struct(uchar: default_ remote)
hipLaunchMemSyncDomain{,}: enum hipLaunchMemSyncDomain{Default,Remote}
hipSynchronizationPolicy{,}: enum hipSyncPolicy{Auto=1,Spin,Yield,BlockingSync}
hipLaunchAttribute{_st,}: struct(hipLaunchAttributeID: id; char[4]: pad; union(hipLaunchAttributeValue: val value): _)
hipLaunchConfig_st hipLaunchConfig_t: struct(dim3: gridDim blockDim; size_t: dynamicSmemBytes; hipStream_t: stream;
  hipLaunchAttribute*: attrs; uint: numAttrs)
HIP_LAUNCH_CONFIG{_st,}: struct(uint: gridDimX gridDimY gridDimZ blockDimX blockDimY blockDimZ sharedMemBytes;
  hipStream_t: hStream; hipLaunchAttribute*: attrs; uint: numAttrs)
hipMemRangeHandleType{,}: enum hipMemRangeHandleType{DmaBufFd=1,Max=0x7fffffff}
hipMemRangeFlags{,}: enum hipMemRange{FlagDmaBufMappingTypePcie=1,FlagsMax=0x7fffffff}
hipBasicStatus: enum HIP_SUCCESS HIP_ERROR_{INVALID_VALUE,NOT_INITIALIZED,LAUNCH_OUT_OF_RESOURCES}`,
  functions: `
hipInit: uint
hipDriverGetVersion: int*
hipRuntimeGetVersion: int*
hipDeviceGet: hipDevice_t*, int
hipDeviceComputeCapability: int*, int*, hipDevice_t
hipDeviceGetName: char*, int, hipDevice_t
hipDeviceGetUuid: hipUUID*, hipDevice_t
hipDeviceGetP2PAttribute: int*, hipDeviceP2PAttr, int, int
hipDeviceGetPCIBusId: char*, int, int
hipDeviceGetByPCIBusId: int*, const char*
hipDeviceTotalMem: size_t*, hipDevice_t
hipDeviceSynchronize:
hipDeviceReset:
hipSetDevice: int
hipSetValidDevices: int*, int
hipGetDevice: int*
hipGetDeviceCount: int*
hipDeviceGetAttribute: int*, hipDeviceAttribute_t, int
hipDeviceGetDefaultMemPool: hipMemPool_t*, int
hipDeviceSetMemPool: int, hipMemPool_t
hipDeviceGetMemPool: hipMemPool_t*, int
hipGetDevicePropertiesR0600: hipDeviceProp_tR0600*, int
hipDeviceSetCacheConfig: hipFuncCache_t
hipDeviceGetCacheConfig: hipFuncCache_t*
hipDeviceGetLimit: size_t*, hipLimit_t
hipDeviceSetLimit: hipLimit_t, size_t
hipDeviceGetSharedMemConfig: hipSharedMemConfig*
hipGetDeviceFlags: uint*
hipDeviceSetSharedMemConfig: hipSharedMemConfig
hipSetDeviceFlags: uint
hipChooseDeviceR0600: int*, const hipDeviceProp_tR0600*
hipExtGetLinkTypeAndHopCount: int, int, uint32_t*, uint32_t*
hipIpcGetMemHandle: hipIpcMemHandle_t*, void*
hipIpcOpenMemHandle: void**, hipIpcMemHandle_t, uint
hipIpcCloseMemHandle: void*
hipIpcGetEventHandle: hipIpcEventHandle_t*, hipEvent_t
hipIpcOpenEventHandle: hipEvent_t*, hipIpcEventHandle_t
hipFuncSetAttribute: const void*, hipFuncAttribute, int
hipFuncSetCacheConfig: const void*, hipFuncCache_t
hipFuncSetSharedMemConfig: const void*, hipSharedMemConfig
hipGetLastError:
hipExtGetLastError:
hipPeekAtLastError:
hipGetErrorName: hipError_t -> const char*
hipGetErrorString: hipError_t -> const char*
hipDrvGetErrorName: hipError_t, const char**
hipDrvGetErrorString: hipError_t, const char**
hipStreamCreate: hipStream_t*
hipStreamCreateWithFlags: hipStream_t*, uint
hipStreamCreateWithPriority: hipStream_t*, uint, int
hipDeviceGetStreamPriorityRange: int*, int*
hipStreamDestroy: hipStream_t
hipStreamQuery _spt: hipStream_t
hipStreamSynchronize _spt: hipStream_t
hipStreamWaitEvent _spt: hipStream_t, hipEvent_t, uint=0
hipStreamGetFlags _spt: hipStream_t, uint*
hipStreamGetPriority _spt: hipStream_t, int*
hipStreamGetDevice: hipStream_t, hipDevice_t*
hipExtStreamCreateWithCUMask: hipStream_t*, uint32_t, const uint32_t*
hipExtStreamGetCUMask: hipStream_t, uint32_t, uint32_t*
hipStreamAddCallback _spt: hipStream_t, hipStreamCallback_t, void*, uint
hipStreamWaitValue32: hipStream_t, void*, uint32_t, uint, uint32_t=0xffffffff
hipStreamWaitValue64: hipStream_t, void*, uint64_t, uint, uint64_t=0xffffffffffffffff
hipStreamWriteValue32: hipStream_t, void*, uint32_t, uint
hipStreamWriteValue64: hipStream_t, void*, uint64_t, uint
hipStreamBatchMemOp: hipStream_t, uint, hipStreamBatchMemOpParams*, uint
hipGraphAddBatchMemOpNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const hipBatchMemOpNodeParams*
hipGraphBatchMemOpNodeGetParams: hipGraphNode_t, hipBatchMemOpNodeParams*
hipGraphBatchMemOpNodeSetParams: hipGraphNode_t, hipBatchMemOpNodeParams*
hipGraphExecBatchMemOpNodeSetParams: hipGraphExec_t, hipGraphNode_t, const hipBatchMemOpNodeParams*
hipEventCreateWithFlags: hipEvent_t*, uint
hipEventCreate: hipEvent_t*
hipEventRecord _spt: hipEvent_t, hipStream_t=0
hipEventDestroy: hipEvent_t
hipEventSynchronize: hipEvent_t
hipEventElapsedTime: float*, hipEvent_t, hipEvent_t
hipEventQuery: hipEvent_t
hipPointerSetAttribute: const void*, hipPointer_attribute, hipDeviceptr_t
hipPointerGetAttributes: hipPointerAttribute_t*, const void*
hipPointerGetAttribute: void*, hipPointer_attribute, hipDeviceptr_t
hipDrvPointerGetAttributes: uint, hipPointer_attribute*, void**, hipDeviceptr_t
hipImportExternalSemaphore: hipExternalSemaphore_t*, const hipExternalSemaphoreHandleDesc*
hipSignalExternalSemaphoresAsync: const hipExternalSemaphore_t*, const hipExternalSemaphoreSignalParams*, uint,
  hipStream_t
hipWaitExternalSemaphoresAsync: const hipExternalSemaphore_t*, const hipExternalSemaphoreWaitParams*, uint, hipStream_t
hipDestroyExternalSemaphore: hipExternalSemaphore_t
hipImportExternalMemory: hipExternalMemory_t*, const hipExternalMemoryHandleDesc*
hipExternalMemoryGetMappedBuffer: void**, hipExternalMemory_t, const hipExternalMemoryBufferDesc*
hipDestroyExternalMemory: hipExternalMemory_t
hipExternalMemoryGetMappedMipmappedArray: hipMipmappedArray_t*, hipExternalMemory_t,
  const hipExternalMemoryMipmappedArrayDesc*
hipMalloc: void**, size_t
hipExtMallocWithFlags: void**, size_t, uint
hipMallocHost: void**, size_t
hipMemAllocHost: void**, size_t
hipHostMalloc: void**, size_t, uint
hipMallocManaged: void**, size_t, uint=1
hipMemPrefetchAsync: const void*, size_t, int, hipStream_t=0
hipMemAdvise: const void*, size_t, hipMemoryAdvise, int
hipMemRangeGetAttribute: void*, size_t, hipMemRangeAttribute, const void*, size_t
hipMemRangeGetAttributes: void**, size_t*, hipMemRangeAttribute*, size_t, const void*, size_t
hipStreamAttachMemAsync: hipStream_t, void*, size_t=0, uint=4
hipMallocAsync: void**, size_t, hipStream_t
hipFreeAsync: void*, hipStream_t
hipMemPoolTrimTo: hipMemPool_t, size_t
hipMemPoolSetAttribute: hipMemPool_t, hipMemPoolAttr, void*
hipMemPoolGetAttribute: hipMemPool_t, hipMemPoolAttr, void*
hipMemPoolSetAccess: hipMemPool_t, const hipMemAccessDesc*, size_t
hipMemPoolGetAccess: hipMemAccessFlags*, hipMemPool_t, hipMemLocation*
hipMemPoolCreate: hipMemPool_t*, const hipMemPoolProps*
hipMemPoolDestroy: hipMemPool_t
hipMallocFromPoolAsync: void**, size_t, hipMemPool_t, hipStream_t
hipMemPoolExportToShareableHandle: void*, hipMemPool_t, hipMemAllocationHandleType, uint
hipMemPoolImportFromShareableHandle: hipMemPool_t*, void*, hipMemAllocationHandleType, uint
hipMemPoolExportPointer: hipMemPoolPtrExportData*, void*
hipMemPoolImportPointer: void**, hipMemPool_t, hipMemPoolPtrExportData*
hipHostAlloc: void**, size_t, uint
hipHostGetDevicePointer: void**, void*, uint
hipHostGetFlags: uint*, void*
hipHostRegister: void*, size_t, uint
hipHostUnregister: void*
hipMallocPitch: void**, size_t*, size_t, size_t
hipMemAllocPitch: hipDeviceptr_t*, size_t*, size_t, size_t, uint
hipFree: void*
hipFreeHost: void*
hipHostFree: void*
hipMemcpy _spt: void*, const void*, size_t, hipMemcpyKind
hipMemcpyWithStream: void*, const void*, size_t, hipMemcpyKind, hipStream_t
hipMemcpyHtoD: hipDeviceptr_t, const void*, size_t
hipMemcpyDtoH: void*, hipDeviceptr_t, size_t
hipMemcpyDtoD: hipDeviceptr_t, hipDeviceptr_t, size_t
hipMemcpyAtoD: hipDeviceptr_t, hipArray_t, size_t, size_t
hipMemcpyDtoA: hipArray_t, size_t, hipDeviceptr_t, size_t
hipMemcpyAtoA: hipArray_t, size_t, hipArray_t, size_t, size_t
hipMemcpyHtoDAsync: hipDeviceptr_t, const void*, size_t, hipStream_t
hipMemcpyDtoHAsync: void*, hipDeviceptr_t, size_t, hipStream_t
hipMemcpyDtoDAsync: hipDeviceptr_t, hipDeviceptr_t, size_t, hipStream_t
hipMemcpyAtoHAsync: void*, hipArray_t, size_t, size_t, hipStream_t
hipMemcpyHtoAAsync: hipArray_t, size_t, const void*, size_t, hipStream_t
hipModuleGetGlobal: hipDeviceptr_t*, size_t*, hipModule_t, const char*
hipGetSymbolAddress: void**, const void*
hipGetSymbolSize: size_t*, const void*
hipGetProcAddress: const char*, void**, int, uint64_t, hipDriverProcAddressQueryResult*=0
hipMemcpyToSymbol _spt: const void*, const void*, size_t, size_t=0, hipMemcpyKind=hipMemcpyHostToDevice
hipMemcpyToSymbolAsync _spt: const void*, const void*, size_t, size_t, hipMemcpyKind, hipStream_t=0
hipMemcpyFromSymbol _spt: void*, const void*, size_t, size_t=0, hipMemcpyKind=hipMemcpyDeviceToHost
hipMemcpyFromSymbolAsync _spt: void*, const void*, size_t, size_t, hipMemcpyKind, hipStream_t=0
hipMemcpyAsync _spt: void*, const void*, size_t, hipMemcpyKind, hipStream_t=0
hipMemset _spt: void*, int, size_t
hipMemsetD8: hipDeviceptr_t, uchar, size_t
hipMemsetD8Async: hipDeviceptr_t, uchar, size_t, hipStream_t=0
hipMemsetD16: hipDeviceptr_t, ushort, size_t
hipMemsetD16Async: hipDeviceptr_t, ushort, size_t, hipStream_t=0
hipMemsetD32: hipDeviceptr_t, int, size_t
hipMemsetAsync _spt: void*, int, size_t, hipStream_t=0
hipMemsetD32Async: hipDeviceptr_t, int, size_t, hipStream_t=0
hipMemset2D _spt: void*, size_t, int, size_t, size_t
hipMemset2DAsync _spt: void*, size_t, int, size_t, size_t, hipStream_t=0
hipMemset3D _spt: hipPitchedPtr, int, hipExtent
hipMemset3DAsync _spt: hipPitchedPtr, int, hipExtent, hipStream_t=0
hipMemGetInfo: size_t*, size_t*
hipMemPtrGetInfo: void*, size_t*
hipMallocArray: hipArray_t*, const hipChannelFormatDesc*, size_t, size_t=0, uint=0
hipArrayCreate: hipArray_t*, const HIP_ARRAY_DESCRIPTOR*
hipArrayDestroy: hipArray_t
hipArray3DCreate: hipArray_t*, const HIP_ARRAY3D_DESCRIPTOR*
hipMalloc3D: hipPitchedPtr*, hipExtent
hipFreeArray: hipArray_t
hipMalloc3DArray: hipArray_t*, const hipChannelFormatDesc*, hipExtent, uint
hipArrayGetInfo: hipChannelFormatDesc*, hipExtent*, uint*, hipArray_t
hipArrayGetDescriptor: HIP_ARRAY_DESCRIPTOR*, hipArray_t
hipArray3DGetDescriptor: HIP_ARRAY3D_DESCRIPTOR*, hipArray_t
hipMemcpy2D _spt: void*, size_t, const void*, size_t, size_t, size_t, hipMemcpyKind
hipMemcpyParam2D: const hip_Memcpy2D*
hipMemcpyParam2DAsync: const hip_Memcpy2D*, hipStream_t=0
hipMemcpy2DAsync _spt: void*, size_t, const void*, size_t, size_t, size_t, hipMemcpyKind, hipStream_t=0
hipMemcpy2DToArray _spt: hipArray_t, size_t, size_t, const void*, size_t, size_t, size_t, hipMemcpyKind
hipMemcpy2DToArrayAsync _spt: hipArray_t, size_t, size_t, const void*, size_t, size_t, size_t, hipMemcpyKind,
  hipStream_t=0
hipMemcpy2DArrayToArray: hipArray_t, size_t, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind
hipMemcpyToArray: hipArray_t, size_t, size_t, const void*, size_t, hipMemcpyKind
hipMemcpyFromArray _spt: void*, hipArray_const_t, size_t, size_t, size_t, hipMemcpyKind
hipMemcpy2DFromArray _spt: void*, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind
hipMemcpy2DFromArrayAsync _spt: void*, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind,
  hipStream_t=0
hipMemcpyAtoH: void*, hipArray_t, size_t, size_t
hipMemcpyHtoA: hipArray_t, size_t, const void*, size_t
hipMemcpy3D _spt: const hipMemcpy3DParms*
hipMemcpy3DAsync _spt: const hipMemcpy3DParms*, hipStream_t=0
hipDrvMemcpy3D: const HIP_MEMCPY3D*
hipDrvMemcpy3DAsync: const HIP_MEMCPY3D*, hipStream_t
hipDeviceCanAccessPeer: int*, int, int
hipDeviceEnablePeerAccess: int, uint
hipDeviceDisablePeerAccess: int
hipMemGetAddressRange: hipDeviceptr_t*, size_t*, hipDeviceptr_t
hipMemcpyPeer: void*, int, const void*, int, size_t
hipMemcpyPeerAsync: void*, int, const void*, int, size_t, hipStream_t=0
hipCtxCreate: hipCtx_t*, uint, hipDevice_t
hipCtxDestroy: hipCtx_t
hipCtxPopCurrent: hipCtx_t*
hipCtxPushCurrent: hipCtx_t
hipCtxSetCurrent: hipCtx_t
hipCtxGetCurrent: hipCtx_t*
hipCtxGetDevice: hipDevice_t*
hipCtxGetApiVersion: hipCtx_t, uint*
hipCtxGetCacheConfig: hipFuncCache_t*
hipCtxSetCacheConfig: hipFuncCache_t
hipCtxSetSharedMemConfig: hipSharedMemConfig
hipCtxGetSharedMemConfig: hipSharedMemConfig*
hipCtxSynchronize:
hipCtxGetFlags: uint*
hipCtxEnablePeerAccess: hipCtx_t, uint
hipCtxDisablePeerAccess: hipCtx_t
hipDevicePrimaryCtxGetState: hipDevice_t, uint*, int*
hipDevicePrimaryCtxRelease: hipDevice_t
hipDevicePrimaryCtxRetain: hipCtx_t*, hipDevice_t
hipDevicePrimaryCtxReset: hipDevice_t
hipDevicePrimaryCtxSetFlags: hipDevice_t, uint
hipModuleLoad: hipModule_t*, const char*
hipModuleUnload: hipModule_t
hipModuleGetFunction: hipFunction_t*, hipModule_t, const char*
hipFuncGetAttributes: hipFuncAttributes*, const void*
hipFuncGetAttribute: int*, hipFunction_attribute, hipFunction_t
hipGetFuncBySymbol: hipFunction_t*, const void*
hipModuleGetTexRef: textureReference**, hipModule_t, const char*
hipModuleLoadData: hipModule_t*, const void*
hipModuleLoadDataEx: hipModule_t*, const void*, uint, hipJitOption*, void**
hipModuleLaunchKernel: hipFunction_t, uint, uint, uint, uint, uint, uint, uint, hipStream_t, void**, void**
hipModuleLaunchCooperativeKernel: hipFunction_t, uint, uint, uint, uint, uint, uint, uint, hipStream_t, void**
hipModuleLaunchCooperativeKernelMultiDevice: hipFunctionLaunchParams*, uint, uint
hipLaunchCooperativeKernel _spt: const void*, dim3, dim3, void**, uint, hipStream_t
hipLaunchCooperativeKernelMultiDevice: hipLaunchParams*, int, uint
hipExtLaunchMultiKernelMultiDevice: hipLaunchParams*, int, uint
hipModuleOccupancyMaxPotentialBlockSize: int*, int*, hipFunction_t, size_t, int
hipModuleOccupancyMaxPotentialBlockSizeWithFlags: int*, int*, hipFunction_t, size_t, int, uint
hipModuleOccupancyMaxActiveBlocksPerMultiprocessor: int*, hipFunction_t, int, size_t
hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: int*, hipFunction_t, int, size_t, uint
hipOccupancyMaxActiveBlocksPerMultiprocessor: int*, const void*, int, size_t
hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: int*, const void*, int, size_t, uint=0
hipOccupancyMaxPotentialBlockSize: int*, int*, const void*, size_t, int
hipProfilerStart:
hipProfilerStop:
hipConfigureCall: dim3, dim3, size_t=0, hipStream_t=0
hipSetupArgument: const void*, size_t, size_t
hipLaunchByPtr: const void*
hipLaunchKernel _spt: const void*, dim3, dim3, void**, size_t=0, hipStream_t=0
hipLaunchHostFunc _spt: hipStream_t, hipHostFn_t, void*
hipDrvMemcpy2DUnaligned: const hip_Memcpy2D*
hipExtLaunchKernel: const void*, dim3, dim3, void**, size_t, hipStream_t, hipEvent_t, hipEvent_t, int
hipCreateTextureObject: hipTextureObject_t*, const hipResourceDesc*, const hipTextureDesc*, const hipResourceViewDesc*
hipDestroyTextureObject: hipTextureObject_t
hipGetChannelDesc: hipChannelFormatDesc*, hipArray_const_t
hipGetTextureObjectResourceDesc: hipResourceDesc*, hipTextureObject_t
hipGetTextureObjectResourceViewDesc: hipResourceViewDesc*, hipTextureObject_t
hipGetTextureObjectTextureDesc: hipTextureDesc*, hipTextureObject_t
hipTexObjectCreate: hipTextureObject_t*, const HIP_RESOURCE_DESC*, const HIP_TEXTURE_DESC*,
  const HIP_RESOURCE_VIEW_DESC*
hipTexObjectDestroy: hipTextureObject_t
hipTexObjectGetResourceDesc: HIP_RESOURCE_DESC*, hipTextureObject_t
hipTexObjectGetResourceViewDesc: HIP_RESOURCE_VIEW_DESC*, hipTextureObject_t
hipTexObjectGetTextureDesc: HIP_TEXTURE_DESC*, hipTextureObject_t
hipMallocMipmappedArray: hipMipmappedArray_t*, const hipChannelFormatDesc*, hipExtent, uint, uint=0
hipFreeMipmappedArray: hipMipmappedArray_t
hipGetMipmappedArrayLevel: hipArray_t*, hipMipmappedArray_const_t, uint
hipMipmappedArrayCreate: hipMipmappedArray_t*, HIP_ARRAY3D_DESCRIPTOR*, uint
hipMipmappedArrayDestroy: hipMipmappedArray_t
hipMipmappedArrayGetLevel: hipArray_t*, hipMipmappedArray_t, uint
hipBindTextureToMipmappedArray: const textureReference*, hipMipmappedArray_const_t, const hipChannelFormatDesc*
hipGetTextureReference: const textureReference**, const void*
hipTexRefGetBorderColor: float*, const textureReference*
hipTexRefGetArray: hipArray_t*, const textureReference*
hipTexRefSetAddressMode: textureReference*, int, hipTextureAddressMode
hipTexRefSetArray: textureReference*, hipArray_const_t, uint
hipTexRefSetFilterMode: textureReference*, hipTextureFilterMode
hipTexRefSetFlags: textureReference*, uint
hipTexRefSetFormat: textureReference*, hipArray_Format, int
hipBindTexture: size_t*, const textureReference*, const void*, const hipChannelFormatDesc*, size_t=0xffffffff
hipBindTexture2D: size_t*, const textureReference*, const void*, const hipChannelFormatDesc*, size_t, size_t, size_t
hipBindTextureToArray: const textureReference*, hipArray_const_t, const hipChannelFormatDesc*
hipGetTextureAlignmentOffset: size_t*, const textureReference*
hipUnbindTexture: const textureReference*
hipTexRefGetAddress: hipDeviceptr_t*, const textureReference*
hipTexRefGetAddressMode: hipTextureAddressMode*, const textureReference*, int
hipTexRefGetFilterMode: hipTextureFilterMode*, const textureReference*
hipTexRefGetFlags: uint*, const textureReference*
hipTexRefGetFormat: hipArray_Format*, int*, const textureReference*
hipTexRefGetMaxAnisotropy: int*, const textureReference*
hipTexRefGetMipmapFilterMode: hipTextureFilterMode*, const textureReference*
hipTexRefGetMipmapLevelBias: float*, const textureReference*
hipTexRefGetMipmapLevelClamp: float*, float*, const textureReference*
hipTexRefGetMipMappedArray: hipMipmappedArray_t*, const textureReference*
hipTexRefSetAddress: size_t*, textureReference*, hipDeviceptr_t, size_t
hipTexRefSetAddress2D: textureReference*, const HIP_ARRAY_DESCRIPTOR*, hipDeviceptr_t, size_t
hipTexRefSetMaxAnisotropy: textureReference*, uint
hipTexRefSetBorderColor: textureReference*, float*
hipTexRefSetMipmapFilterMode: textureReference*, hipTextureFilterMode
hipTexRefSetMipmapLevelBias: textureReference*, float
hipTexRefSetMipmapLevelClamp: textureReference*, float, float
hipTexRefSetMipmappedArray: textureReference*, hipMipmappedArray*, uint
hipApiName: uint32_t -> const char*
hipKernelNameRef: hipFunction_t -> const char*
hipKernelNameRefByPtr: const void*, hipStream_t -> const char*
hipGetStreamDeviceId: hipStream_t -> int
hipStreamBeginCapture _spt: hipStream_t, hipStreamCaptureMode
hipStreamBeginCaptureToGraph: hipStream_t, hipGraph_t, const hipGraphNode_t*, const hipGraphEdgeData*, size_t,
  hipStreamCaptureMode
hipStreamEndCapture _spt: hipStream_t, hipGraph_t*
hipStreamGetCaptureInfo _spt: hipStream_t, hipStreamCaptureStatus*, ullong*
hipStreamGetCaptureInfo_v2 _spt: hipStream_t, hipStreamCaptureStatus*, ullong*=0, hipGraph_t*=0,
  const hipGraphNode_t**=0, size_t*=0
hipStreamIsCapturing _spt: hipStream_t, hipStreamCaptureStatus*
hipStreamUpdateCaptureDependencies: hipStream_t, hipGraphNode_t*, size_t, uint=0
hipThreadExchangeStreamCaptureMode: hipStreamCaptureMode*
hipGraphCreate: hipGraph_t*, uint
hipGraphDestroy: hipGraph_t
hipGraphAddDependencies: hipGraph_t, const hipGraphNode_t*, const hipGraphNode_t*, size_t
hipGraphRemoveDependencies: hipGraph_t, const hipGraphNode_t*, const hipGraphNode_t*, size_t
hipGraphGetEdges: hipGraph_t, hipGraphNode_t*, hipGraphNode_t*, size_t*
hipGraphGetNodes: hipGraph_t, hipGraphNode_t*, size_t*
hipGraphGetRootNodes: hipGraph_t, hipGraphNode_t*, size_t*
hipGraphNodeGetDependencies: hipGraphNode_t, hipGraphNode_t*, size_t*
hipGraphNodeGetDependentNodes: hipGraphNode_t, hipGraphNode_t*, size_t*
hipGraphNodeGetType: hipGraphNode_t, hipGraphNodeType*
hipGraphDestroyNode: hipGraphNode_t
hipGraphClone: hipGraph_t*, hipGraph_t
hipGraphNodeFindInClone: hipGraphNode_t*, hipGraphNode_t, hipGraph_t
hipGraphInstantiate: hipGraphExec_t*, hipGraph_t, hipGraphNode_t*, char*, size_t
hipGraphInstantiateWithFlags: hipGraphExec_t*, hipGraph_t, ullong
hipGraphInstantiateWithParams: hipGraphExec_t*, hipGraph_t, hipGraphInstantiateParams*
hipGraphLaunch _spt: hipGraphExec_t, hipStream_t
hipGraphUpload: hipGraphExec_t, hipStream_t
hipGraphAddNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, hipGraphNodeParams*
hipGraphExecGetFlags: hipGraphExec_t, ullong*
hipGraphNodeSetParams: hipGraphNode_t, hipGraphNodeParams*
hipGraphExecNodeSetParams: hipGraphExec_t, hipGraphNode_t, hipGraphNodeParams*
hipGraphExecDestroy: hipGraphExec_t
hipGraphExecUpdate: hipGraphExec_t, hipGraph_t, hipGraphNode_t*, hipGraphExecUpdateResult*
hipGraphAddKernelNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const hipKernelNodeParams*
hipGraphKernelNodeGetParams: hipGraphNode_t, hipKernelNodeParams*
hipGraphKernelNodeSetParams: hipGraphNode_t, const hipKernelNodeParams*
hipGraphExecKernelNodeSetParams: hipGraphExec_t, hipGraphNode_t, const hipKernelNodeParams*
hipDrvGraphAddMemcpyNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const HIP_MEMCPY3D*, hipCtx_t
hipGraphAddMemcpyNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const hipMemcpy3DParms*
hipGraphMemcpyNodeGetParams: hipGraphNode_t, hipMemcpy3DParms*
hipGraphMemcpyNodeSetParams: hipGraphNode_t, const hipMemcpy3DParms*
hipGraphKernelNodeSetAttribute: hipGraphNode_t, hipLaunchAttributeID, const hipLaunchAttributeValue*
hipGraphKernelNodeGetAttribute: hipGraphNode_t, hipLaunchAttributeID, hipLaunchAttributeValue*
hipGraphExecMemcpyNodeSetParams: hipGraphExec_t, hipGraphNode_t, hipMemcpy3DParms*
hipGraphAddMemcpyNode1D: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, void*, const void*, size_t,
  hipMemcpyKind
hipGraphMemcpyNodeSetParams1D: hipGraphNode_t, void*, const void*, size_t, hipMemcpyKind
hipGraphExecMemcpyNodeSetParams1D: hipGraphExec_t, hipGraphNode_t, void*, const void*, size_t, hipMemcpyKind
hipGraphAddMemcpyNodeFromSymbol: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, void*, const void*, size_t,
  size_t, hipMemcpyKind
hipGraphMemcpyNodeSetParamsFromSymbol: hipGraphNode_t, void*, const void*, size_t, size_t, hipMemcpyKind
hipGraphExecMemcpyNodeSetParamsFromSymbol: hipGraphExec_t, hipGraphNode_t, void*, const void*, size_t, size_t,
  hipMemcpyKind
hipGraphAddMemcpyNodeToSymbol: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const void*, const void*,
  size_t, size_t, hipMemcpyKind
hipGraphMemcpyNodeSetParamsToSymbol: hipGraphNode_t, const void*, const void*, size_t, size_t, hipMemcpyKind
hipGraphExecMemcpyNodeSetParamsToSymbol: hipGraphExec_t, hipGraphNode_t, const void*, const void*, size_t, size_t,
  hipMemcpyKind
hipGraphAddMemsetNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const hipMemsetParams*
hipGraphMemsetNodeGetParams: hipGraphNode_t, hipMemsetParams*
hipGraphMemsetNodeSetParams: hipGraphNode_t, const hipMemsetParams*
hipGraphExecMemsetNodeSetParams: hipGraphExec_t, hipGraphNode_t, const hipMemsetParams*
hipGraphAddHostNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const hipHostNodeParams*
hipGraphHostNodeGetParams: hipGraphNode_t, hipHostNodeParams*
hipGraphHostNodeSetParams: hipGraphNode_t, const hipHostNodeParams*
hipGraphExecHostNodeSetParams: hipGraphExec_t, hipGraphNode_t, const hipHostNodeParams*
hipGraphAddChildGraphNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, hipGraph_t
hipGraphChildGraphNodeGetGraph: hipGraphNode_t, hipGraph_t*
hipGraphExecChildGraphNodeSetParams: hipGraphExec_t, hipGraphNode_t, hipGraph_t
hipGraphAddEmptyNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t
hipGraphAddEventRecordNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, hipEvent_t
hipGraphEventRecordNodeGetEvent: hipGraphNode_t, hipEvent_t*
hipGraphEventRecordNodeSetEvent: hipGraphNode_t, hipEvent_t
hipGraphExecEventRecordNodeSetEvent: hipGraphExec_t, hipGraphNode_t, hipEvent_t
hipGraphAddEventWaitNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, hipEvent_t
hipGraphEventWaitNodeGetEvent: hipGraphNode_t, hipEvent_t*
hipGraphEventWaitNodeSetEvent: hipGraphNode_t, hipEvent_t
hipGraphExecEventWaitNodeSetEvent: hipGraphExec_t, hipGraphNode_t, hipEvent_t
hipGraphAddMemAllocNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, hipMemAllocNodeParams*
hipGraphMemAllocNodeGetParams: hipGraphNode_t, hipMemAllocNodeParams*
hipGraphAddMemFreeNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, void*
hipGraphMemFreeNodeGetParams: hipGraphNode_t, void*
hipDeviceGetGraphMemAttribute: int, hipGraphMemAttributeType, void*
hipDeviceSetGraphMemAttribute: int, hipGraphMemAttributeType, void*
hipDeviceGraphMemTrim: int
hipUserObjectCreate: hipUserObject_t*, void*, hipHostFn_t, uint, uint
hipUserObjectRelease: hipUserObject_t, uint=1
hipUserObjectRetain: hipUserObject_t, uint=1
hipGraphRetainUserObject: hipGraph_t, hipUserObject_t, uint=1, uint=0
hipGraphReleaseUserObject: hipGraph_t, hipUserObject_t, uint=1
hipGraphDebugDotPrint: hipGraph_t, const char*, uint
hipGraphKernelNodeCopyAttributes: hipGraphNode_t, hipGraphNode_t
hipGraphNodeSetEnabled: hipGraphExec_t, hipGraphNode_t, uint
hipGraphNodeGetEnabled: hipGraphExec_t, hipGraphNode_t, uint*
hipGraphAddExternalSemaphoresWaitNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t,
  const hipExternalSemaphoreWaitNodeParams*
hipGraphAddExternalSemaphoresSignalNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t,
  const hipExternalSemaphoreSignalNodeParams*
hipGraphExternalSemaphoresSignalNodeSetParams: hipGraphNode_t, const hipExternalSemaphoreSignalNodeParams*
hipGraphExternalSemaphoresWaitNodeSetParams: hipGraphNode_t, const hipExternalSemaphoreWaitNodeParams*
hipGraphExternalSemaphoresSignalNodeGetParams: hipGraphNode_t, hipExternalSemaphoreSignalNodeParams*
hipGraphExternalSemaphoresWaitNodeGetParams: hipGraphNode_t, hipExternalSemaphoreWaitNodeParams*
hipGraphExecExternalSemaphoresSignalNodeSetParams: hipGraphExec_t, hipGraphNode_t,
  const hipExternalSemaphoreSignalNodeParams*
hipGraphExecExternalSemaphoresWaitNodeSetParams: hipGraphExec_t, hipGraphNode_t,
  const hipExternalSemaphoreWaitNodeParams*
hipDrvGraphMemcpyNodeGetParams: hipGraphNode_t, HIP_MEMCPY3D*
hipDrvGraphMemcpyNodeSetParams: hipGraphNode_t, const HIP_MEMCPY3D*
hipDrvGraphAddMemsetNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const HIP_MEMSET_NODE_PARAMS*,
  hipCtx_t
hipDrvGraphAddMemFreeNode: hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, hipDeviceptr_t
hipDrvGraphExecMemcpyNodeSetParams: hipGraphExec_t, hipGraphNode_t, const HIP_MEMCPY3D*, hipCtx_t
hipDrvGraphExecMemsetNodeSetParams: hipGraphExec_t, hipGraphNode_t, const HIP_MEMSET_NODE_PARAMS*, hipCtx_t
hipMemAddressFree: void*, size_t
hipMemAddressReserve: void**, size_t, size_t, void*, ullong
hipMemCreate: hipMemGenericAllocationHandle_t*, size_t, const hipMemAllocationProp*, ullong
hipMemExportToShareableHandle: void*, hipMemGenericAllocationHandle_t, hipMemAllocationHandleType, ullong
hipMemGetAccess: ullong*, const hipMemLocation*, void*
hipMemGetAllocationGranularity: size_t*, const hipMemAllocationProp*, hipMemAllocationGranularity_flags
hipMemGetAllocationPropertiesFromHandle: hipMemAllocationProp*, hipMemGenericAllocationHandle_t
hipMemImportFromShareableHandle: hipMemGenericAllocationHandle_t*, void*, hipMemAllocationHandleType
hipMemMap: void*, size_t, size_t, hipMemGenericAllocationHandle_t, ullong
hipMemMapArrayAsync: hipArrayMapInfo*, uint, hipStream_t
hipMemRelease: hipMemGenericAllocationHandle_t
hipMemRetainAllocationHandle: hipMemGenericAllocationHandle_t*, void*
hipMemSetAccess: void*, size_t, const hipMemAccessDesc*, size_t
hipMemUnmap: void*, size_t
hipGraphicsMapResources: int, hipGraphicsResource_t*, hipStream_t=0
hipGraphicsSubResourceGetMappedArray: hipArray_t*, hipGraphicsResource_t, uint, uint
hipGraphicsResourceGetMappedPointer: void**, size_t*, hipGraphicsResource_t
hipGraphicsUnmapResources: int, hipGraphicsResource_t*, hipStream_t=0
hipGraphicsUnregisterResource: hipGraphicsResource_t
hipCreateSurfaceObject: hipSurfaceObject_t*, const hipResourceDesc*
hipDestroySurfaceObject: hipSurfaceObject_t
hipGetDevicePropertiesR0000: hipDeviceProp_tR0000*, int
hipChooseDeviceR0000: int*, const hipDeviceProp_tR0000*
hipDeviceGetTexture1DLinearMaxWidth: size_t*, const hipChannelFormatDesc*, int
hipStreamGetId: hipStream_t, ullong*
hipStreamSetAttribute: hipStream_t, hipLaunchAttributeID, const hipLaunchAttributeValue*
hipStreamGetAttribute: hipStream_t, hipLaunchAttributeID, hipLaunchAttributeValue*
hipEventRecordWithFlags: hipEvent_t, hipStream_t=0, uint=0
hipMemPrefetchAsync_v2: const void*, size_t, hipMemLocation, uint, hipStream_t=0
hipMemAdvise_v2: const void*, size_t, hipMemoryAdvise, hipMemLocation
hipMemsetD2D8: hipDeviceptr_t, size_t, uchar, size_t, size_t
hipMemsetD2D8Async: hipDeviceptr_t, size_t, uchar, size_t, size_t, hipStream_t=0
hipMemsetD2D16: hipDeviceptr_t, size_t, ushort, size_t, size_t
hipMemsetD2D16Async: hipDeviceptr_t, size_t, ushort, size_t, size_t, hipStream_t=0
hipMemsetD2D32: hipDeviceptr_t, size_t, uint, size_t, size_t
hipMemsetD2D32Async: hipDeviceptr_t, size_t, uint, size_t, size_t, hipStream_t=0
hipMemcpyBatchAsync: void**, void**, size_t*, size_t, hipMemcpyAttributes*, size_t*, size_t, size_t*, hipStream_t=0
hipMemcpy3DBatchAsync: size_t, hipMemcpy3DBatchOp*, size_t*, ullong, hipStream_t=0
hipMemcpy3DPeer: hipMemcpy3DPeerParms*
hipMemcpy3DPeerAsync: hipMemcpy3DPeerParms*, hipStream_t=0
hipModuleLoadFatBinary: hipModule_t*, const void*
hipModuleGetFunctionCount: uint*, hipModule_t
hipLibraryLoadData: hipLibrary_t*, const void*, hipJitOption*, void**, uint, hipLibraryOption*, void**, uint
hipLibraryLoadFromFile: hipLibrary_t*, const char*, hipJitOption*, void**, uint, hipLibraryOption*, void**, uint
hipLibraryUnload: hipLibrary_t
hipLibraryGetKernel: hipKernel_t*, hipLibrary_t, const char*
hipLibraryGetKernelCount: uint*, hipLibrary_t
hipGetDriverEntryPoint _spt: const char*, void**, ullong, hipDriverEntryPointQueryResult*
hipLinkAddData: hipLinkState_t, hipJitInputType, void*, size_t, const char*, uint, hipJitOption*, void**
hipLinkAddFile: hipLinkState_t, hipJitInputType, const char*, uint, hipJitOption*, void**
hipLinkComplete: hipLinkState_t, void**, size_t*
hipLinkCreate: uint, hipJitOption*, void**, hipLinkState_t*
hipLinkDestroy: hipLinkState_t
hipLaunchKernelExC: const hipLaunchConfig_t*, const void*, void**
hipDrvLaunchKernelEx: const HIP_LAUNCH_CONFIG*, hipFunction_t, void**, void**
hipMemGetHandleForAddressRange: void*, hipDeviceptr_t, size_t, hipMemRangeHandleType, ullong
hipExtModuleLaunchKernel: hipFunction_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, size_t,
  hipStream_t, void**, void**, hipEvent_t=0, hipEvent_t=0, uint32_t=0
hipHccModuleLaunchKernel: hipFunction_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, size_t,
  hipStream_t, void**, void**, hipEvent_t=0, hipEvent_t=0
hipCreateChannelDesc: int, int, int, int, hipChannelFormatKind -> hipChannelFormatDesc`,
  additions: `
hipOccupancyMaxPotentialBlockSizeWithFlags: int*, int*, const void*, size_t=0, int=0, uint=0
hipOccupancyAvailableDynamicSMemPerBlock: size_t*, const void*, int, int
hipStreamCopyAttributes: hipStream_t, hipStream_t
hipMemcpyToArrayAsync: hipArray_t, size_t, size_t, const void*, size_t, hipMemcpyKind, hipStream_t=0
hipMemcpyFromArrayAsync: void*, hipArray_const_t, size_t, size_t, size_t, hipMemcpyKind, hipStream_t=0`,
  currentForms: `
hipGetDeviceProperties=hipGetDevicePropertiesR0600 hipChooseDevice=hipChooseDeviceR0600`,
  olderForms: `
hipGetDeviceProperties: hipDeviceProp_tR0000*, int
hipChooseDevice: int*, const hipDeviceProp_tR0000*`,
  otherSymbols: `
hip{GLGetDevices,GraphicsGLRegisterBuffer,GraphicsGLRegisterImage,RegisterTracerCallback}`,
  symbolVersions: `
hip_4.2: *
hip_4.3: hipArrayDestroy hipDestroyExternal{Memory,Semaphore}
  hip{DrvMemcpy2DUnaligned,ExternalMemoryGetMappedBuffer,GLGetDevices,GraphAddKernelNode}
  hipGraph{AddMemcpyNode,AddMemcpyNode1D,AddMemsetNode,Create,Destroy,ExecDestroy,Instantiate,Launch}
  hipGraphics{GLRegisterBuffer,MapResources,ResourceGetMappedPointer,UnmapResources,UnregisterResource}
  hipImportExternal{Memory,Semaphore}
  hip{Memcpy2DToArrayAsync,SignalExternalSemaphoresAsync,StreamBeginCapture,StreamEndCapture,StreamIsCapturing}
  hipWaitExternalSemaphoresAsync
hip_4.4: hipGraph{AddDependencies,AddEmptyNode,ExecKernelNodeSetParams,GetNodes,GetRootNodes,KernelNodeGetParams}
  hipGraph{KernelNodeSetParams,MemcpyNodeGetParams,MemcpyNodeSetParams,MemsetNodeGetParams,MemsetNodeSetParams}
  hipStream{WaitValue32,WaitValue64,WriteValue32,WriteValue64}
hip_4.5: hipDevice{GetGraphMemAttribute,GraphMemTrim,SetGraphMemAttribute}
  hipGraphAdd{ChildGraphNode,EventRecordNode,EventWaitNode,HostNode,MemcpyNodeFromSymbol,MemcpyNodeToSymbol}
  hipGraph{ChildGraphNodeGetGraph,Clone,DestroyNode}
  hipGraphEvent{RecordNodeGetEvent,RecordNodeSetEvent,WaitNodeGetEvent,WaitNodeSetEvent}
  hipGraphExec{ChildGraphNodeSetParams,EventRecordNodeSetEvent,EventWaitNodeSetEvent,HostNodeSetParams}
  hipGraphExecMemcpyNodeSet{Params,Params1D,ParamsFromSymbol,ParamsToSymbol}
  hipGraph{ExecMemsetNodeSetParams,ExecUpdate,GetEdges,HostNodeGetParams,HostNodeSetParams,InstantiateWithFlags}
  hipGraphMemcpyNodeSet{Params1D,ParamsFromSymbol,ParamsToSymbol}
  hipGraph{NodeFindInClone,NodeGetDependencies,NodeGetDependentNodes,NodeGetType,RemoveDependencies}
  hipGraphics{GLRegisterImage,SubResourceGetMappedArray}
  hipStream{GetCaptureInfo,GetCaptureInfo_v2,UpdateCaptureDependencies}
hip_5.0: hip{DrvPointerGetAttributes,GraphKernelNodeGetAttribute,GraphKernelNodeSetAttribute,PointerGetAttribute}
  hipThreadExchangeStreamCaptureMode
hip_5.1: hipDevice{GetDefaultMemPool,GetMemPool,GetUuid,SetMemPool} hip{FreeAsync,MallocAsync,MallocFromPoolAsync}
  hipMem{AddressFree,AddressReserve,Create,ExportToShareableHandle,GetAccess,GetAllocationGranularity}
  hipMem{GetAllocationPropertiesFromHandle,ImportFromShareableHandle,Map,MapArrayAsync,PoolCreate,PoolDestroy}
  hipMemPool{ExportPointer,ExportToShareableHandle,GetAccess,GetAttribute,ImportFromShareableHandle,ImportPointer}
  hipMem{PoolSetAccess,PoolSetAttribute,PoolTrimTo,Release,RetainAllocationHandle,SetAccess,Unmap}
hip_5.2: hip{EventRecord_spt,LaunchCooperativeKernel_spt,LaunchKernel_spt,Memcpy2DFromArray_spt,Memcpy2DToArray_spt}
  hip{Memcpy2D_spt,Memcpy3D_spt,MemcpyAsync_spt,MemcpyFromSymbol_spt,MemcpyToSymbol_spt,Memcpy_spt,Memset2D_spt}
  hip{Memset3D_spt,Memset_spt} hipStream{GetFlags_spt,GetPriority_spt,Query_spt,Synchronize_spt,WaitEvent_spt}
hip_5.3: hip{DeviceSetLimit,DrvGetErrorName,DrvGetErrorString,GraphDebugDotPrint,GraphKernelNodeCopyAttributes}
  hipGraph{Launch_spt,NodeGetEnabled,NodeSetEnabled,ReleaseUserObject,RetainUserObject,Upload} hipLaunchHostFunc{,_spt}
  hip{Memcpy2DAsync_spt,Memcpy2DFromArrayAsync_spt,Memcpy2DToArrayAsync_spt,Memcpy3DAsync_spt}
  hipMemcpy{FromArray_spt,FromSymbolAsync_spt,ToSymbolAsync_spt}
  hip{Memset2DAsync_spt,Memset3DAsync_spt,MemsetAsync_spt,RegisterTracerCallback,StreamAddCallback_spt}
  hipStream{BeginCapture_spt,EndCapture_spt,GetCaptureInfo_spt,GetCaptureInfo_v2_spt,IsCapturing_spt}
  hipUserObject{Create,Release,Retain} hiprtcGetBitcode{,Size}
hip_5.5: hipGraph{AddMemAllocNode,AddMemFreeNode,AddNode,MemAllocNodeGetParams,MemFreeNodeGetParams}
  hipModuleLaunchCooperativeKernel{,MultiDevice}
hip_5.6: hip{Array3DGetDescriptor,ArrayGetDescriptor,ArrayGetInfo,DrvGraphAddMemcpyNode,DrvGraphAddMemsetNode}
hip_6.0: hip{ChooseDeviceR0600,DrvGraphMemcpyNodeGetParams,DrvGraphMemcpyNodeSetParams,ExtGetLastError}
  hipGetDevicePropertiesR0600
hip_6.1: hip{GetProcAddress,GraphInstantiateWithParams,StreamBeginCaptureToGraph}
hip_6.2: hipDrvGraph{AddMemFreeNode,ExecMemcpyNodeSetParams,ExecMemsetNodeSetParams}
  hip{GetFuncBySymbol,GraphExecNodeSetParams,Memcpy2DArrayToArray} hipMemcpy{AtoA,AtoD,AtoHAsync,DtoA,HtoAAsync}
  hipSetValidDevices`,
};
