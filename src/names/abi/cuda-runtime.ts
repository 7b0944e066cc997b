// The ABI of CUDA 13.0's runtime API. api.ts explains how to read it.
import type { ApiText } from "./api.js";

export const cudaRuntime: ApiText = {
  status: "cudaError_t",
  constants: `
cudaHostAlloc{Default=0,Portable=1,Mapped=2,WriteCombined=4}
cudaHostRegister{Default=0,Portable=1,Mapped=2,IoMemory=4,ReadOnly=8} cudaPeerAccessDefault=0
cudaStream{Default=0,NonBlocking=1,Legacy=(cudaStream_t)1,PerThread=(cudaStream_t)2}
cudaEvent{Default=0,BlockingSync=1,DisableTiming=2,Interprocess=4,RecordDefault=0,RecordExternal=1}
cudaEventWait{Default=0,External=1} cudaDeviceSchedule{Auto=0,Spin=1,Yield=2,BlockingSync=4}
cudaDevice{BlockingSync=4,ScheduleMask=7,MapHost=8,LmemResizeToMax=16,SyncMemops=128,Mask=255}
cudaArray{Default=0,Layered=1,SurfaceLoadStore=2,Cubemap=4,TextureGather=8,ColorAttachment=32,Sparse=64}
cuda{ArrayDeferredMapping=128,IpcMemLazyEnablePeerAccess=1,MemAttachGlobal=1,MemAttachHost=2,MemAttachSingle=4}
cuda{OccupancyDefault=0,OccupancyDisableCachingOverride=1,CpuDeviceId=-1,InvalidDeviceId=-2}
cuda{InitDeviceFlagsAreValid=1,ArraySparsePropertiesSingleMipTail=1,MemPoolCreateUsageHwDecompress=2}
CUDA_IPC_HANDLE_SIZE=64
cudaExternal{MemoryDedicated=1,SemaphoreSignalSkipNvSciBufMemSync=1,SemaphoreWaitSkipNvSciBufMemSync=2}
cudaNvSciSyncAttr{Signal=1,Wait=2} cudaGraphKernelNodePort{Default=0,Programmatic=1,LaunchCompletion=2}
cudaStream{AttrID=cudaLaunchAttributeID,AttributeAccessPolicyWindow=cudaLaunchAttributeAccessPolicyWindow}
cudaStreamAttributeSynchronizationPolicy=cudaLaunchAttributeSynchronizationPolicy
cudaStreamAttributeMemSyncDomain{Map=cudaLaunchAttributeMemSyncDomainMap,=cudaLaunchAttributeMemSyncDomain}
cudaStream{AttributePriority=cudaLaunchAttributePriority,AttrValue=cudaLaunchAttributeValue}
cudaKernelNode{AttrID=cudaLaunchAttributeID,AttributeAccessPolicyWindow=cudaLaunchAttributeAccessPolicyWindow}
cudaKernelNodeAttribute{Cooperative=cudaLaunchAttributeCooperative,Priority=cudaLaunchAttributePriority}
cudaKernelNodeAttributeClusterDimension=cudaLaunchAttributeClusterDimension
cudaKernelNodeAttributeClusterSchedulingPolicyPreference=cudaLaunchAttributeClusterSchedulingPolicyPreference
cudaKernelNodeAttributeMemSyncDomain{Map=cudaLaunchAttributeMemSyncDomainMap,=cudaLaunchAttributeMemSyncDomain}
cudaKernelNodeAttributePreferredSharedMemoryCarveout=cudaLaunchAttributePreferredSharedMemoryCarveout
cudaKernelNodeAttributeDeviceUpdatableKernelNode=cudaLaunchAttributeDeviceUpdatableKernelNode
cudaKernelNodeAttributeNvlinkUtilCentricScheduling=cudaLaunchAttributeNvlinkUtilCentricScheduling
cuda{KernelNodeAttrValue=cudaLaunchAttributeValue,SurfaceType1D=1}
cudaSurface{Type2D=2,Type3D=3,TypeCubemap=12,Type1DLayered=241,Type2DLayered=242,TypeCubemapLayered=252}
cudaTexture{Type1D=1,Type2D=2,Type3D=3,TypeCubemap=12,Type1DLayered=241,Type2DLayered=242}
cudaTextureTypeCubemapLayered=252`,
  deviceTypes: `
dim3{,}: struct(uint: x y z)
cudaTextureObject_t cudaSurfaceObject_t: ullong`,
  types: `
cudaRoundMode: enum cudaRound{Nearest,Zero,PosInf,MinInf}
cudaError{,_t}: enum cudaSuccess cudaError{InvalidValue,MemoryAllocation,InitializationError,CudartUnloading}
  cudaErrorProfiler{Disabled,NotInitialized,AlreadyStarted,AlreadyStopped}
  cudaErrorInvalid{Configuration,PitchValue=12,Symbol,HostPointer=16,DevicePointer,Texture,TextureBinding}
  cudaError{InvalidChannelDescriptor,InvalidMemcpyDirection,AddressOfConstant,TextureFetchFailed,TextureNotBound}
  cudaError{SynchronizationError,InvalidFilterSetting,InvalidNormSetting,MixedDeviceExecution}
  cudaError{NotYetImplemented=31,MemoryValueTooLarge,StubLibrary=34,InsufficientDriver,CallRequiresNewerDriver}
  cudaError{InvalidSurface,DuplicateVariableName=43,DuplicateTextureName,DuplicateSurfaceName,DevicesUnavailable}
  cudaError{IncompatibleDriverContext=49,MissingConfiguration=52,PriorLaunchFailure,LaunchMaxDepthExceeded=65}
  cudaError{LaunchFileScopedTex,LaunchFileScopedSurf,SyncDepthExceeded,LaunchPendingCountExceeded}
  cudaError{InvalidDeviceFunction=98,NoDevice=100,InvalidDevice,DeviceNotLicensed,SoftwareValidityNotEstablished}
  cudaError{StartupFailure=127,InvalidKernelImage=200,DeviceUninitialized,MapBufferObjectFailed=205}
  cudaError{UnmapBufferObjectFailed,ArrayIsMapped,AlreadyMapped,NoKernelImageForDevice,AlreadyAcquired,NotMapped}
  cudaError{NotMappedAsArray,NotMappedAsPointer,ECCUncorrectable,UnsupportedLimit,DeviceAlreadyInUse}
  cudaError{PeerAccessUnsupported,InvalidPtx,InvalidGraphicsContext,NvlinkUncorrectable,JitCompilerNotFound}
  cudaError{UnsupportedPtxVersion,JitCompilationDisabled,UnsupportedExecAffinity,UnsupportedDevSideSync,Contained}
  cudaError{InvalidSource=300,FileNotFound,SharedObjectSymbolNotFound,SharedObjectInitFailed,OperatingSystem}
  cudaError{InvalidResourceHandle=400,IllegalState,LossyQuery,SymbolNotFound=500,NotReady=600,IllegalAddress=700}
  cudaErrorLaunch{OutOfResources,Timeout,IncompatibleTexturing} cudaErrorPeerAccess{AlreadyEnabled,NotEnabled}
  cudaError{SetOnActiveProcess=708,ContextIsDestroyed,Assert,TooManyPeers,HostMemoryAlreadyRegistered}
  cudaError{HostMemoryNotRegistered,HardwareStackError,IllegalInstruction,MisalignedAddress,InvalidAddressSpace}
  cudaError{InvalidPc,LaunchFailure,CooperativeLaunchTooLarge,TensorMemoryLeak,NotPermitted=800,NotSupported}
  cudaError{SystemNotReady,SystemDriverMismatch,CompatNotSupportedOnDevice,MpsConnectionFailed}
  cudaErrorMps{RpcFailure,ServerNotReady,MaxClientsReached,MaxConnectionsReached,ClientTerminated}
  cudaErrorCdp{NotSupported,VersionMismatch}
  cudaErrorStreamCapture{Unsupported=900,Invalidated,Merge,Unmatched,Unjoined,Isolation,Implicit}
  cudaError{CapturedEvent,StreamCaptureWrongThread,Timeout,GraphExecUpdateFailure,ExternalDevice}
  cudaError{InvalidClusterSize,FunctionNotLoaded,InvalidResourceType,InvalidResourceConfiguration,Unknown=999}
  cudaErrorApiFailureBase=0x2710
cudaChannelFormatKind: enum cudaChannelFormatKind{Signed,Unsigned,Float,None,NV12,UnsignedNormalized8X1}
  cudaChannelFormatKindUnsigned{Normalized8X2,Normalized8X4,Normalized16X1,Normalized16X2,Normalized16X4}
  cudaChannelFormatKindSigned{Normalized8X1,Normalized8X2,Normalized8X4,Normalized16X1,Normalized16X2}
  cudaChannelFormatKind{SignedNormalized16X4,UnsignedBlockCompressed1,UnsignedBlockCompressed1SRGB}
  cudaChannelFormatKindUnsignedBlock{Compressed2,Compressed2SRGB,Compressed3,Compressed3SRGB,Compressed4}
  cudaChannelFormatKind{SignedBlockCompressed4,UnsignedBlockCompressed5,SignedBlockCompressed5}
  cudaChannelFormatKind{UnsignedBlockCompressed6H,SignedBlockCompressed6H}
  cudaChannelFormatKindUnsigned{BlockCompressed7,BlockCompressed7SRGB,Normalized1010102}
cudaChannelFormatDesc: struct(int: x y z w; cudaChannelFormatKind: f)
cudaArray_t: cudaArray*
cudaArray_const_t: const cudaArray*
cudaMipmappedArray_t: cudaMipmappedArray*
cudaMipmappedArray_const_t: const cudaMipmappedArray*
cudaArraySparseProperties: struct(struct(uint: width height depth): tileExtent; uint: miptailFirstLevel;
  ullong: miptailSize; uint: flags; uint[4]: reserved)
cudaArrayMemoryRequirements: struct(size_t: size alignment; uint[4]: reserved)
cudaMemoryType: enum cudaMemoryType{Unregistered,Host,Device,Managed}
cudaMemcpyKind: enum cudaMemcpy{HostToHost,HostToDevice,DeviceToHost,DeviceToDevice,Default}
cudaPitchedPtr: struct(void*: ptr; size_t: pitch xsize ysize)
cudaExtent: struct(size_t: width height depth)
cudaPos: struct(size_t: x y z)
cudaMemcpy3DParms: struct(cudaArray_t: srcArray; cudaPos: srcPos; cudaPitchedPtr: srcPtr; cudaArray_t: dstArray;
  cudaPos: dstPos; cudaPitchedPtr: dstPtr; cudaExtent: extent; cudaMemcpyKind: kind)
cudaMemcpyNodeParams: struct(int: flags; int[3]: reserved; cudaMemcpy3DParms: copyParams)
cudaMemcpy3DPeerParms: struct(cudaArray_t: srcArray; cudaPos: srcPos; cudaPitchedPtr: srcPtr; int: srcDevice;
  cudaArray_t: dstArray; cudaPos: dstPos; cudaPitchedPtr: dstPtr; int: dstDevice; cudaExtent: extent)
cudaMemsetParams: struct(void*: dst; size_t: pitch; uint: value elementSize; size_t: width height)
cudaMemsetParamsV2: struct(void*: dst; size_t: pitch; uint: value elementSize; size_t: width height)
cudaAccessProperty: enum cudaAccessProperty{Normal,Streaming,Persisting}
cudaAccessPolicyWindow: struct(void*: base_ptr; size_t: num_bytes; float: hitRatio; cudaAccessProperty: hitProp
  missProp)
cudaHostFn_t: void(void*)
cudaHostNodeParams: struct(cudaHostFn_t: fn; void*: userData)
cudaHostNodeParamsV2: struct(cudaHostFn_t: fn; void*: userData)
cudaStreamCaptureStatus: enum cudaStreamCaptureStatus{None,Active,Invalidated}
cudaStreamCaptureMode: enum cudaStreamCaptureMode{Global,ThreadLocal,Relaxed}
cudaSynchronizationPolicy: enum cudaSyncPolicy{Auto=1,Spin,Yield,BlockingSync}
cudaClusterSchedulingPolicy: enum cudaClusterSchedulingPolicy{Default,Spread,LoadBalancing}
cudaStreamUpdateCaptureDependenciesFlags: enum cudaStream{AddCaptureDependencies,SetCaptureDependencies}
cudaUserObjectFlags: enum cudaUserObjectNoDestructorSync=1
cudaUserObjectRetainFlags: enum cudaGraphUserObjectMove=1
cudaGraphicsRegisterFlags: enum cudaGraphicsRegisterFlags{None,ReadOnly,WriteDiscard,SurfaceLoadStore=4,TextureGather=8}
cudaGraphicsMapFlags: enum cudaGraphicsMapFlags{None,ReadOnly,WriteDiscard}
cudaGraphicsCubeFace: enum cudaGraphicsCubeFace{PositiveX,NegativeX,PositiveY,NegativeY,PositiveZ,NegativeZ}
cudaResourceType: enum cudaResourceType{Array,MipmappedArray,Linear,Pitch2D}
cudaResourceViewFormat: enum
  cudaResViewFormat{None,UnsignedChar1,UnsignedChar2,UnsignedChar4,SignedChar1,SignedChar2,SignedChar4}
  cudaResViewFormatUnsigned{Short1,Short2,Short4}
  cudaResViewFormat{SignedShort1,SignedShort2,SignedShort4,UnsignedInt1,UnsignedInt2,UnsignedInt4,SignedInt1}
  cudaResViewFormat{SignedInt2,SignedInt4,Half1,Half2,Half4,Float1,Float2,Float4}
  cudaResViewFormatUnsignedBlock{Compressed1,Compressed2,Compressed3,Compressed4}
  cudaResViewFormat{SignedBlockCompressed4,UnsignedBlockCompressed5,SignedBlockCompressed5}
  cudaResViewFormat{UnsignedBlockCompressed6H,SignedBlockCompressed6H,UnsignedBlockCompressed7}
cudaResourceDesc: struct(cudaResourceType: resType; union(struct(cudaArray_t: array): array;
  struct(cudaMipmappedArray_t: mipmap): mipmap; struct(void*: devPtr; cudaChannelFormatDesc: desc;
  size_t: sizeInBytes): linear; struct(void*: devPtr; cudaChannelFormatDesc: desc; size_t: width height
  pitchInBytes): pitch2D; struct(int[32]: reserved): reserved): res; uint: flags)
cudaResourceViewDesc: struct(cudaResourceViewFormat: format; size_t: width height depth; uint: firstMipmapLevel
  lastMipmapLevel firstLayer lastLayer; uint[16]: reserved)
cudaPointerAttributes: struct(cudaMemoryType: type; int: device; void*: devicePointer hostPointer; long[8]: reserved)
cudaFuncAttributes: struct(size_t: sharedSizeBytes constSizeBytes localSizeBytes; int: maxThreadsPerBlock numRegs
  ptxVersion binaryVersion cacheModeCA maxDynamicSharedSizeBytes preferredShmemCarveout clusterDimMustBeSet
  requiredClusterWidth requiredClusterHeight requiredClusterDepth clusterSchedulingPolicyPreference
  nonPortableClusterSizeAllowed; int[16]: reserved)
cudaFuncAttribute: enum
  cudaFuncAttribute{MaxDynamicSharedMemorySize=8,PreferredSharedMemoryCarveout,ClusterDimMustBeSet}
  cudaFuncAttributeRequiredCluster{Width,Height,Depth}
  cudaFuncAttribute{NonPortableClusterSizeAllowed,ClusterSchedulingPolicyPreference,Max}
cudaFuncCache: enum cudaFuncCachePrefer{None,Shared,L1,Equal}
cudaSharedMemConfig: enum cudaSharedMemBankSize{Default,FourByte,EightByte}
cudaSharedCarveout: enum cudaSharedmemCarveout{Default=-1,MaxShared=100,MaxL1=0}
cudaComputeMode: enum cudaComputeMode{Default,Exclusive,Prohibited,ExclusiveProcess}
cudaLimit: enum cudaLimit{StackSize,PrintfFifoSize,MallocHeapSize,DevRuntimeSyncDepth,DevRuntimePendingLaunchCount}
  cudaLimit{MaxL2FetchGranularity,PersistingL2CacheSize}
cudaMemoryAdvise: enum
  cudaMemAdvise{SetReadMostly=1,UnsetReadMostly,SetPreferredLocation,UnsetPreferredLocation,SetAccessedBy}
  cudaMemAdviseUnsetAccessedBy
cudaMemRangeAttribute: enum cudaMemRangeAttribute{ReadMostly=1,PreferredLocation,AccessedBy,LastPrefetchLocation}
  cudaMemRangeAttributePreferredLocation{Type,Id} cudaMemRangeAttributeLastPrefetchLocation{Type,Id}
cudaFlushGPUDirectRDMAWritesOptions: enum cudaFlushGPUDirectRDMAWritesOption{Host=1,MemOps}
cudaGPUDirectRDMAWritesOrdering: enum cudaGPUDirectRDMAWritesOrdering{None,Owner=100,AllDevices=200}
cudaFlushGPUDirectRDMAWritesScope: enum cudaFlushGPUDirectRDMAWritesTo{Owner=100,AllDevices=200}
cudaFlushGPUDirectRDMAWritesTarget: enum cudaFlushGPUDirectRDMAWritesTargetCurrentDevice
cudaDeviceAttr: enum
  cudaDevAttrMax{ThreadsPerBlock=1,BlockDimX,BlockDimY,BlockDimZ,GridDimX,GridDimY,GridDimZ,SharedMemoryPerBlock}
  cudaDevAttr{TotalConstantMemory,WarpSize,MaxPitch,MaxRegistersPerBlock,ClockRate,TextureAlignment,GpuOverlap}
  cudaDevAttr{MultiProcessorCount,KernelExecTimeout,Integrated,CanMapHostMemory,ComputeMode}
  cudaDevAttrMax{Texture1DWidth,Texture2DWidth,Texture2DHeight,Texture3DWidth,Texture3DHeight,Texture3DDepth}
  cudaDevAttrMaxTexture2DLayered{Width,Height,Layers}
  cudaDevAttr{SurfaceAlignment,ConcurrentKernels,EccEnabled,PciBusId,PciDeviceId,TccDriver,MemoryClockRate}
  cudaDevAttr{GlobalMemoryBusWidth,L2CacheSize,MaxThreadsPerMultiProcessor,AsyncEngineCount,UnifiedAddressing}
  cudaDevAttrMaxTexture1DLayered{Width,Layers} cudaDevAttrMaxTexture2DGather{Width=45,Height}
  cudaDevAttr{MaxTexture3DWidthAlt,MaxTexture3DHeightAlt,MaxTexture3DDepthAlt,PciDomainId,TexturePitchAlignment}
  cudaDevAttrMaxTextureCubemap{Width,LayeredWidth,LayeredLayers}
  cudaDevAttrMax{Surface1DWidth,Surface2DWidth,Surface2DHeight,Surface3DWidth,Surface3DHeight,Surface3DDepth}
  cudaDevAttrMaxSurface1DLayered{Width,Layers} cudaDevAttrMaxSurface2DLayered{Width,Height,Layers}
  cudaDevAttrMaxSurfaceCubemap{Width,LayeredWidth,LayeredLayers} cudaDevAttrMaxTexture1DLinearWidth
  cudaDevAttrMaxTexture2DLinear{Width,Height,Pitch} cudaDevAttrMaxTexture2DMipmapped{Width,Height}
  cudaDevAttrComputeCapability{Major,Minor}
  cudaDevAttr{MaxTexture1DMipmappedWidth,StreamPrioritiesSupported,GlobalL1CacheSupported,LocalL1CacheSupported}
  cudaDevAttrMax{SharedMemoryPerMultiprocessor,RegistersPerMultiprocessor}
  cudaDevAttr{ManagedMemory,IsMultiGpuBoard,MultiGpuBoardGroupID,HostNativeAtomicSupported}
  cudaDevAttr{SingleToDoublePrecisionPerfRatio,PageableMemoryAccess,ConcurrentManagedAccess}
  cudaDevAttr{ComputePreemptionSupported,CanUseHostPointerForRegisteredMem,Reserved92,Reserved93,Reserved94}
  cudaDevAttr{CooperativeLaunch,Reserved96,MaxSharedMemoryPerBlockOptin,CanFlushRemoteWrites}
  cudaDevAttr{HostRegisterSupported,PageableMemoryAccessUsesHostPageTables,DirectManagedMemAccessFromHost}
  cudaDevAttrMax{BlocksPerMultiprocessor=106,PersistingL2CacheSize=108,AccessPolicyWindowSize}
  cudaDevAttr{ReservedSharedMemoryPerBlock=111,SparseCudaArraySupported,HostRegisterReadOnlySupported}
  cudaDevAttr{TimelineSemaphoreInteropSupported,MemoryPoolsSupported}
  cudaDevAttrGPUDirect{RDMASupported,RDMAFlushWritesOptions,RDMAWritesOrdering}
  cudaDevAttrMemoryPoolSupportedHandleTypes
  cudaDevAttr{ClusterLaunch,DeferredMappingCudaArraySupported,Reserved122,Reserved123,Reserved124,IpcEventSupport}
  cudaDevAttr{MemSyncDomainCount,Reserved127,Reserved128,Reserved129,NumaConfig,NumaId,Reserved132,MpsEnabled}
  cudaDevAttr{HostNumaId,D3D12CigSupported,VulkanCigSupported=138,GpuPciDeviceId,GpuPciSubsystemId,Reserved141}
  cudaDevAttrHost{NumaMemoryPoolsSupported,NumaMultinodeIpcSupported,MemoryPoolsSupported}
  cudaDevAttr{Reserved145,OnlyPartialHostNativeAtomicSupported=147,Max}
cudaMemPoolAttr: enum cudaMemPoolReuse{FollowEventDependencies=1,AllowOpportunistic,AllowInternalDependencies}
  cudaMemPoolAttr{ReleaseThreshold,ReservedMemCurrent,ReservedMemHigh,UsedMemCurrent,UsedMemHigh}
cudaMemLocationType: enum cudaMemLocationType{Invalid,None=0,Device,Host,HostNuma,HostNumaCurrent}
cudaMemLocation: struct(cudaMemLocationType: type; int: id)
cudaMemAccessFlags: enum cudaMemAccessFlagsProt{None,Read,ReadWrite=3}
cudaMemAccessDesc: struct(cudaMemLocation: location; cudaMemAccessFlags: flags)
cudaMemAllocationType: enum cudaMemAllocationType{Invalid,Pinned,Managed,Max=0x7fffffff}
cudaMemAllocationHandleType: enum cudaMemHandleType{None,PosixFileDescriptor,Win32,Win32Kmt=4,Fabric=8}
cudaMemPoolProps: struct(cudaMemAllocationType: allocType; cudaMemAllocationHandleType: handleTypes;
  cudaMemLocation: location; void*: win32SecurityAttributes; size_t: maxSize; ushort: usage; uchar[54]: reserved)
cudaMemPoolPtrExportData: struct(uchar[64]: reserved)
cudaMemAllocNodeParams: struct(cudaMemPoolProps: poolProps; const cudaMemAccessDesc*: accessDescs;
  size_t: accessDescCount bytesize; void*: dptr)
cudaMemAllocNodeParamsV2: struct(cudaMemPoolProps: poolProps; const cudaMemAccessDesc*: accessDescs;
  size_t: accessDescCount bytesize; void*: dptr)
cudaMemFreeNodeParams: struct(void*: dptr)
cudaGraphMemAttributeType: enum cudaGraphMemAttr{UsedMemCurrent,UsedMemHigh,ReservedMemCurrent,ReservedMemHigh}
cudaMemcpyFlags: enum cudaMemcpyFlag{Default,PreferOverlapWithCompute}
cudaMemcpySrcAccessOrder: enum cudaMemcpySrcAccessOrder{Invalid,Stream,DuringApiCall,Any,Max=0x7fffffff}
cudaMemcpyAttributes: struct(cudaMemcpySrcAccessOrder: srcAccessOrder; cudaMemLocation: srcLocHint dstLocHint;
  uint: flags)
cudaMemcpy3DOperandType: enum cudaMemcpyOperandType{Pointer=1,Array,Max=0x7fffffff}
cudaOffset3D: struct(size_t: x y z)
cudaMemcpy3DOperand: struct(cudaMemcpy3DOperandType: type; union(struct(void*: ptr; size_t: rowLength layerHeight;
  cudaMemLocation: locHint): ptr; struct(cudaArray_t: array; cudaOffset3D: offset): array): op)
cudaMemcpy3DBatchOp: struct(cudaMemcpy3DOperand: src dst; cudaExtent: extent; cudaMemcpySrcAccessOrder: srcAccessOrder;
  uint: flags)
cudaDeviceP2PAttr: enum cudaDevP2PAttr{PerformanceRank=1,AccessSupported,NativeAtomicSupported,CudaArrayAccessSupported}
  cudaDevP2PAttrOnlyPartialNativeAtomicSupported
cudaAtomicOperation: enum cudaAtomicOperationInteger{Add,Min,Max,Increment,Decrement}
  cudaAtomicOperation{And,Or,XOR,Exchange,CAS,FloatAdd,FloatMin,FloatMax}
cudaAtomicOperationCapability: enum
  cudaAtomicCapability{Signed=1,Unsigned,Reduction=4,Scalar32=8,Scalar64=16,Scalar128=32,Vector32x4=64}
CUuuid_st CUuuid cudaUUID_t: struct(char[16]: bytes)
cudaDeviceProp: struct(char[256]: name; cudaUUID_t: uuid; char[8]: luid; uint: luidDeviceNodeMask;
  size_t: totalGlobalMem sharedMemPerBlock; int: regsPerBlock warpSize; size_t: memPitch; int: maxThreadsPerBlock;
  int[3]: maxThreadsDim maxGridSize; size_t: totalConstMem; int: major minor; size_t: textureAlignment
  texturePitchAlignment; int: multiProcessorCount integrated canMapHostMemory maxTexture1D maxTexture1DMipmap;
  int[2]: maxTexture2D maxTexture2DMipmap; int[3]: maxTexture2DLinear; int[2]: maxTexture2DGather; int[3]: maxTexture3D
  maxTexture3DAlt; int: maxTextureCubemap; int[2]: maxTexture1DLayered; int[3]: maxTexture2DLayered;
  int[2]: maxTextureCubemapLayered; int: maxSurface1D; int[2]: maxSurface2D; int[3]: maxSurface3D;
  int[2]: maxSurface1DLayered; int[3]: maxSurface2DLayered; int: maxSurfaceCubemap; int[2]: maxSurfaceCubemapLayered;
  size_t: surfaceAlignment; int: concurrentKernels ECCEnabled pciBusID pciDeviceID pciDomainID tccDriver
  asyncEngineCount unifiedAddressing memoryBusWidth l2CacheSize persistingL2CacheMaxSize maxThreadsPerMultiProcessor
  streamPrioritiesSupported globalL1CacheSupported localL1CacheSupported; size_t: sharedMemPerMultiprocessor;
  int: regsPerMultiprocessor managedMemory isMultiGpuBoard multiGpuBoardGroupID hostNativeAtomicSupported
  pageableMemoryAccess concurrentManagedAccess computePreemptionSupported canUseHostPointerForRegisteredMem
  cooperativeLaunch; size_t: sharedMemPerBlockOptin; int: pageableMemoryAccessUsesHostPageTables
  directManagedMemAccessFromHost maxBlocksPerMultiProcessor accessPolicyMaxWindowSize;
  size_t: reservedSharedMemPerBlock; int: hostRegisterSupported sparseCudaArraySupported hostRegisterReadOnlySupported
  timelineSemaphoreInteropSupported memoryPoolsSupported gpuDirectRDMASupported; uint: gpuDirectRDMAFlushWritesOptions;
  int: gpuDirectRDMAWritesOrdering; uint: memoryPoolSupportedHandleTypes; int: deferredMappingCudaArraySupported
  ipcEventSupported clusterLaunch unifiedFunctionPointers deviceNumaConfig deviceNumaId mpsEnabled hostNumaId;
  uint: gpuPciDeviceID gpuPciSubsystemID; int: hostNumaMultinodeIpcSupported; int[48]: reserved;
  cuda12int: clockRate memoryClockRate computeMode deviceOverlap kernelExecTimeoutEnabled maxTexture1DLinear
  singleToDoublePrecisionPerfRatio cooperativeMultiDeviceLaunch)
cudaIpcEventHandle_st cudaIpcEventHandle_t: struct(char[64]: reserved)
cudaIpcMemHandle_st cudaIpcMemHandle_t: struct(char[64]: reserved)
cudaMemFabricHandle_st cudaMemFabricHandle_t: struct(char[64]: reserved)
cudaExternalMemoryHandleType: enum cudaExternalMemoryHandleTypeOpaque{Fd=1,Win32,Win32Kmt}
  cudaExternalMemoryHandleType{D3D12Heap,D3D12Resource,D3D11Resource,D3D11ResourceKmt,NvSciBuf}
cudaExternalMemoryHandleDesc: struct(cudaExternalMemoryHandleType: type; union(int: fd; struct(void*: handle;
  const void*: name): win32; const void*: nvSciBufObject): handle; ullong: size; uint: flags; uint[16]: reserved)
cudaExternalMemoryBufferDesc: struct(ullong: offset size; uint: flags; uint[16]: reserved)
cudaExternalMemoryMipmappedArrayDesc: struct(ullong: offset; cudaChannelFormatDesc: formatDesc; cudaExtent: extent;
  uint: flags numLevels; uint[16]: reserved)
cudaExternalSemaphoreHandleType: enum
  cudaExternalSemaphoreHandleType{OpaqueFd=1,OpaqueWin32,OpaqueWin32Kmt,D3D12Fence,D3D11Fence,NvSciSync}
  cudaExternalSemaphoreHandleType{KeyedMutex,KeyedMutexKmt,TimelineSemaphoreFd,TimelineSemaphoreWin32}
cudaExternalSemaphoreHandleDesc: struct(cudaExternalSemaphoreHandleType: type; union(int: fd; struct(void*: handle;
  const void*: name): win32; const void*: nvSciSyncObj): handle; uint: flags; uint[16]: reserved)
cudaExternalSemaphoreSignalParams: struct(struct(struct(ullong: value): fence; union(void*: fence;
  ullong: reserved): nvSciSync; struct(ullong: key): keyedMutex; uint[12]: reserved): params; uint: flags;
  uint[16]: reserved)
cudaExternalSemaphoreWaitParams: struct(struct(struct(ullong: value): fence; union(void*: fence;
  ullong: reserved): nvSciSync; struct(ullong: key; uint: timeoutMs): keyedMutex; uint[10]: reserved): params;
  uint: flags; uint[16]: reserved)
cudaStream_t: CUstream_st*
cudaEvent_t: CUevent_st*
cudaGraphicsResource_t: cudaGraphicsResource*
cudaExternalMemory_t: CUexternalMemory_st*
cudaExternalSemaphore_t: CUexternalSemaphore_st*
cudaGraph_t: CUgraph_st*
cudaGraphNode_t: CUgraphNode_st*
cudaUserObject_t: CUuserObject_st*
cudaGraphConditionalHandle: ullong
cudaFunction_t: CUfunc_st*
cudaKernel_t: CUkern_st*
cudaJitOption: enum cudaJit{MaxRegisters,ThreadsPerBlock,WallTime,InfoLogBuffer,InfoLogBufferSizeBytes}
  cudaJitErrorLogBuffer{,SizeBytes}
  cudaJit{OptimizationLevel,FallbackStrategy=10,GenerateDebugInfo,LogVerbose,GenerateLineInfo,CacheMode}
  cudaJit{PositionIndependentCode=30,MinCtaPerSm,MaxThreadsPerBlock,OverrideDirectiveValues}
cudaLibraryOption: enum cudaLibrary{HostUniversalFunctionAndDataTable,BinaryIsPreserved}
cudalibraryHostUniversalFunctionAndDataTable: struct(void*: functionTable; size_t: functionWindowSize; void*: dataTable;
  size_t: dataWindowSize)
cudaJit_CacheMode: enum cudaJitCacheOption{None,CG,CA}
cudaJit_Fallback: enum cudaPrefer{Ptx,Binary}
cudaLibrary_t: CUlib_st*
cudaMemPool_t: CUmemPoolHandle_st*
cudaCGScope: enum cudaCGScope{Invalid,Grid,Reserved}
cudaKernelNodeParams: struct(void*: func; dim3: gridDim blockDim; uint: sharedMemBytes; void**: kernelParams extra)
cudaKernelNodeParamsV2: struct(void*: func; dim3: gridDim blockDim; uint: sharedMemBytes; void**: kernelParams extra)
cudaExternalSemaphoreSignalNodeParams: struct(cudaExternalSemaphore_t*: extSemArray;
  const cudaExternalSemaphoreSignalParams*: paramsArray; uint: numExtSems)
cudaExternalSemaphoreSignalNodeParamsV2: struct(cudaExternalSemaphore_t*: extSemArray;
  const cudaExternalSemaphoreSignalParams*: paramsArray; uint: numExtSems)
cudaExternalSemaphoreWaitNodeParams: struct(cudaExternalSemaphore_t*: extSemArray;
  const cudaExternalSemaphoreWaitParams*: paramsArray; uint: numExtSems)
cudaExternalSemaphoreWaitNodeParamsV2: struct(cudaExternalSemaphore_t*: extSemArray;
  const cudaExternalSemaphoreWaitParams*: paramsArray; uint: numExtSems)
cudaGraphConditionalHandleFlags: enum cudaGraphCondAssignDefault=1
cudaGraphConditionalNodeType: enum cudaGraphCondType{If,While,Switch}
cudaConditionalNodeParams: struct(cudaGraphConditionalHandle: handle; cudaGraphConditionalNodeType: type; uint: size;
  cudaGraph_t*: phGraph_out)
cudaGraphNodeType: enum
  cudaGraphNodeType{Kernel,Memcpy,Memset,Host,Graph,Empty,WaitEvent,EventRecord,ExtSemaphoreSignal}
  cudaGraphNodeType{ExtSemaphoreWait,MemAlloc,MemFree,Conditional=13,Count}
cudaGraphChildGraphNodeOwnership: enum cudaGraphChildGraphOwnership{Clone,Move}
cudaChildGraphNodeParams: struct(cudaGraph_t: graph; cudaGraphChildGraphNodeOwnership: ownership)
cudaEventRecordNodeParams: struct(cudaEvent_t: event)
cudaEventWaitNodeParams: struct(cudaEvent_t: event)
cudaGraphNodeParams: struct(cudaGraphNodeType: type; int[3]: reserved0; union(llong[29]: reserved1;
  cudaKernelNodeParamsV2: kernel; cudaMemcpyNodeParams: memcpy; cudaMemsetParamsV2: memset; cudaHostNodeParamsV2: host;
  cudaChildGraphNodeParams: graph; cudaEventWaitNodeParams: eventWait; cudaEventRecordNodeParams: eventRecord;
  cudaExternalSemaphoreSignalNodeParamsV2: extSemSignal; cudaExternalSemaphoreWaitNodeParamsV2: extSemWait;
  cudaMemAllocNodeParamsV2: alloc; cudaMemFreeNodeParams: free; cudaConditionalNodeParams: conditional): _;
  llong: reserved2)
cudaGraphDependencyType{_enum,}: enum cudaGraphDependencyType{Default,Programmatic}
cudaGraphEdgeData{_st,}: struct(uchar: from_port to_port type; uchar[5]: reserved)
cudaGraphExec_t: CUgraphExec_st*
cudaGraphExecUpdateResult: enum
  cudaGraphExecUpdate{Success,Error,ErrorTopologyChanged,ErrorNodeTypeChanged,ErrorFunctionChanged}
  cudaGraphExecUpdateError{ParametersChanged,NotSupported,UnsupportedFunctionChange,AttributesChanged}
cudaGraphInstantiateResult{,}: enum
  cudaGraphInstantiate{Success,Error,InvalidStructure,NodeOperationNotSupported,MultipleDevicesNotSupported}
  cudaGraphInstantiateConditionalHandleUnused
cudaGraphInstantiateParams{_st,}: struct(ullong: flags; cudaStream_t: uploadStream; cudaGraphNode_t: errNode_out;
  cudaGraphInstantiateResult: result_out)
cudaGraphExecUpdateResultInfo{_st,}: struct(cudaGraphExecUpdateResult: result; cudaGraphNode_t: errorNode errorFromNode)
cudaGraphDeviceNode_t: CUgraphDeviceUpdatableNode_st*
cudaGraphKernelNodeField: enum cudaGraphKernelNodeField{Invalid,GridDim,Param,Enabled}
cudaGraphKernelNodeUpdate: struct(cudaGraphDeviceNode_t: node; cudaGraphKernelNodeField: field; union(dim3: gridDim;
  struct(const void*: pValue; size_t: offset size): param; uint: isEnabled): updateData)
cudaGetDriverEntryPointFlags: enum cudaEnable{Default,LegacyStream,PerThreadDefaultStream}
cudaDriverEntryPointQueryResult: enum cudaDriverEntryPoint{Success,SymbolNotFound,VersionNotSufficent}
cudaGraphDebugDotFlags: enum
  cudaGraphDebugDotFlags{Verbose=1,KernelNodeParams=4,MemcpyNodeParams=8,MemsetNodeParams=16,HostNodeParams=32}
  cudaGraphDebugDotFlags{EventNodeParams=64,ExtSemasSignalNodeParams=128,ExtSemasWaitNodeParams=256}
  cudaGraphDebugDotFlags{KernelNodeAttributes=512,Handles=1024,ConditionalNodeParams=0x8000}
cudaGraphInstantiateFlags: enum cudaGraphInstantiateFlag{AutoFreeOnLaunch=1,Upload,DeviceLaunch=4,UseNodePriority=8}
cudaLaunchMemSyncDomain{,}: enum cudaLaunchMemSyncDomain{Default,Remote}
cudaLaunchMemSyncDomainMap{_st,}: struct(uchar: default_ remote)
cudaLaunchAttributeID{,}: enum
  cudaLaunchAttribute{Ignore,AccessPolicyWindow,Cooperative,SynchronizationPolicy,ClusterDimension}
  cudaLaunchAttribute{ClusterSchedulingPolicyPreference,ProgrammaticStreamSerialization,ProgrammaticEvent}
  cudaLaunchAttribute{Priority,MemSyncDomainMap,MemSyncDomain,PreferredClusterDimension,LaunchCompletionEvent}
  cudaLaunchAttribute{DeviceUpdatableKernelNode,PreferredSharedMemoryCarveout,NvlinkUtilCentricScheduling=16}
cudaLaunchAttributeValue{,}: union(char[64]: pad; cudaAccessPolicyWindow: accessPolicyWindow; int: cooperative;
  cudaSynchronizationPolicy: syncPolicy; struct(uint: x y z): clusterDim;
  cudaClusterSchedulingPolicy: clusterSchedulingPolicyPreference; int: programmaticStreamSerializationAllowed;
  struct(cudaEvent_t: event; int: flags triggerAtBlockStart): programmaticEvent; int: priority;
  cudaLaunchMemSyncDomainMap: memSyncDomainMap; cudaLaunchMemSyncDomain: memSyncDomain; struct(uint: x y
  z): preferredClusterDim; struct(cudaEvent_t: event; int: flags): launchCompletionEvent; struct(int: deviceUpdatable;
  cudaGraphDeviceNode_t: devNode): deviceUpdatableKernelNode; uint: sharedMemCarveout nvlinkUtilCentricScheduling)
cudaLaunchAttribute{_st,}: struct(cudaLaunchAttributeID: id; char[4]: pad; cudaLaunchAttributeValue: val)
cudaLaunchConfig_st cudaLaunchConfig_t: struct(dim3: gridDim blockDim; size_t: dynamicSmemBytes; cudaStream_t: stream;
  cudaLaunchAttribute*: attrs; uint: numAttrs)
cudaDeviceNumaConfig: enum cudaDeviceNumaConfig{None,NumaNode}
cudaAsyncCallbackHandle_t: cudaAsyncCallbackEntry*
cudaAsyncNotificationType{_enum,}: enum cudaAsyncNotificationTypeOverBudget=1
cudaAsyncNotificationInfo{,_t}: struct(cudaAsyncNotificationType: type;
  union(struct(ullong: bytesOverBudget): overBudget): info)
cudaAsyncCallback: void(cudaAsyncNotificationInfo_t*, void*, cudaAsyncCallbackHandle_t)
CUDAlogLevel_enum cudaLogLevel: enum cudaLogLevel{Error,Warning}
cudaLogsCallbackHandle: CUlogsCallbackEntry_st*
cudaLogIterator: uint
cudaSurfaceFormatMode: enum cudaFormatMode{Forced,Auto}
cudaTextureAddressMode: enum cudaAddressMode{Wrap,Clamp,Mirror,Border}
cudaTextureFilterMode: enum cudaFilterMode{Point,Linear}
cudaTextureReadMode: enum cudaReadMode{ElementType,NormalizedFloat}
cudaTextureDesc: struct(cudaTextureAddressMode[3]: addressMode; cudaTextureFilterMode: filterMode;
  cudaTextureReadMode: readMode; int: sRGB; float[4]: borderColor; int: normalizedCoords; uint: maxAnisotropy;
  cudaTextureFilterMode: mipmapFilterMode; float: mipmapLevelBias minMipmapLevelClamp maxMipmapLevelClamp;
  int: disableTrilinearOptimization seamlessCubemap)
cudaStreamCallback_t: void(cudaStream_t, cudaError_t, void*)
cudaLogsCallback_t: void(void*, cudaLogLevel, char*, size_t)
cudaDataType{_t,,_t}: enum
  CUDA_{R_16F=2,C_16F=6,R_16BF=14,C_16BF,R_32F=0,C_32F=4,R_64F=1,C_64F=5,R_4I=16,C_4I,R_4U,C_4U,R_8I=3,C_8I=7}
  CUDA_{R_8U,C_8U,R_16I=20,C_16I,R_16U,C_16U,R_32I=10,C_32I,R_32U,C_32U,R_64I=24,C_64I,R_64U,C_64U}
  CUDA_R_{8F_E4M3,8F_UE4M3=28,8F_E5M2,8F_UE8M0,6F_E2M3,6F_E3M2,4F_E2M1}
cudaEmulationStrategy{_t,,_t}: enum CUDA_EMULATION_STRATEGY_{DEFAULT,PERFORMANT,EAGER}
cudaEmulationMantissaControl{_t,,_t}: enum CUDA_EMULATION_MANTISSA_CONTROL_{DYNAMIC,FIXED}
cudaEmulationSpecialValuesSupport{_t,,_t}: enum
  CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_{DEFAULT=0xffff,NONE=0,INFINITY,NAN}
libraryPropertyType{_t,,_t}: enum MAJOR_VERSION MINOR_VERSION PATCH_LEVEL`,
  functions: `
cudaDeviceReset:
cudaDeviceSynchronize:
cudaDeviceSetLimit: cudaLimit, size_t
cudaDeviceGetLimit: size_t*, cudaLimit
cudaDeviceGetTexture1DLinearMaxWidth: size_t*, const cudaChannelFormatDesc*, int
cudaDeviceGetCacheConfig: cudaFuncCache*
cudaDeviceGetStreamPriorityRange: int*, int*
cudaDeviceSetCacheConfig: cudaFuncCache
cudaDeviceGetByPCIBusId: int*, const char*
cudaDeviceGetPCIBusId: char*, int, int
cudaIpcGetEventHandle: cudaIpcEventHandle_t*, cudaEvent_t
cudaIpcOpenEventHandle: cudaEvent_t*, cudaIpcEventHandle_t
cudaIpcGetMemHandle: cudaIpcMemHandle_t*, void*
cudaIpcOpenMemHandle: void**, cudaIpcMemHandle_t, uint
cudaIpcCloseMemHandle: void*
cudaDeviceFlushGPUDirectRDMAWrites: cudaFlushGPUDirectRDMAWritesTarget, cudaFlushGPUDirectRDMAWritesScope
cudaDeviceRegisterAsyncNotification: int, cudaAsyncCallback, void*, cudaAsyncCallbackHandle_t*
cudaDeviceUnregisterAsyncNotification: int, cudaAsyncCallbackHandle_t
cudaDeviceGetSharedMemConfig: cudaSharedMemConfig*
cudaDeviceSetSharedMemConfig: cudaSharedMemConfig
cudaGetLastError:
cudaPeekAtLastError:
cudaGetErrorName: cudaError_t -> const char*
cudaGetErrorString: cudaError_t -> const char*
cudaGetDeviceCount: int*
cudaGetDeviceProperties: cudaDeviceProp*, int
cudaDeviceGetAttribute: int*, cudaDeviceAttr, int
cudaDeviceGetHostAtomicCapabilities: uint*, const cudaAtomicOperation*, uint, int
cudaDeviceGetDefaultMemPool: cudaMemPool_t*, int
cudaDeviceSetMemPool: int, cudaMemPool_t
cudaDeviceGetMemPool: cudaMemPool_t*, int
cudaDeviceGetNvSciSyncAttributes: void*, int, int
cudaDeviceGetP2PAttribute: int*, cudaDeviceP2PAttr, int, int
cudaDeviceGetP2PAtomicCapabilities: uint*, const cudaAtomicOperation*, uint, int, int
cudaChooseDevice: int*, const cudaDeviceProp*
cudaInitDevice: int, uint, uint
cudaSetDevice: int
cudaGetDevice: int*
cudaSetValidDevices: int*, int
cudaSetDeviceFlags: uint
cudaGetDeviceFlags: uint*
cudaStreamCreate: cudaStream_t*
cudaStreamCreateWithFlags: cudaStream_t*, uint
cudaStreamCreateWithPriority: cudaStream_t*, uint, int
cudaStreamGetPriority _ptsz: cudaStream_t, int*
cudaStreamGetFlags _ptsz: cudaStream_t, uint*
cudaStreamGetId _ptsz: cudaStream_t, ullong*
cudaStreamGetDevice _ptsz: cudaStream_t, int*
cudaCtxResetPersistingL2Cache:
cudaStreamCopyAttributes _ptsz: cudaStream_t, cudaStream_t
cudaStreamGetAttribute _ptsz: cudaStream_t, cudaLaunchAttributeID, cudaLaunchAttributeValue*
cudaStreamSetAttribute _ptsz: cudaStream_t, cudaLaunchAttributeID, const cudaLaunchAttributeValue*
cudaStreamDestroy: cudaStream_t
cudaStreamWaitEvent _ptsz: cudaStream_t, cudaEvent_t, uint=0
cudaStreamAddCallback _ptsz: cudaStream_t, cudaStreamCallback_t, void*, uint
cudaStreamSynchronize _ptsz: cudaStream_t
cudaStreamQuery _ptsz: cudaStream_t
cudaStreamAttachMemAsync _ptsz: cudaStream_t, void*, size_t=0, uint=4
cudaStreamBeginCapture _ptsz: cudaStream_t, cudaStreamCaptureMode
cudaStreamBeginCaptureToGraph _ptsz: cudaStream_t, cudaGraph_t, const cudaGraphNode_t*, const cudaGraphEdgeData*,
  size_t, cudaStreamCaptureMode
cudaThreadExchangeStreamCaptureMode: cudaStreamCaptureMode*
cudaStreamEndCapture _ptsz: cudaStream_t, cudaGraph_t*
cudaStreamIsCapturing _ptsz: cudaStream_t, cudaStreamCaptureStatus*
cudaStreamGetCaptureInfo _ptsz: cudaStream_t, cudaStreamCaptureStatus*, ullong*=0, cudaGraph_t*=0,
  const cudaGraphNode_t**=0, const cudaGraphEdgeData**=0, size_t*=0
cudaStreamUpdateCaptureDependencies _ptsz: cudaStream_t, cudaGraphNode_t*, const cudaGraphEdgeData*, size_t, uint=0
cudaEventCreate: cudaEvent_t*
cudaEventCreateWithFlags: cudaEvent_t*, uint
cudaEventRecord _ptsz: cudaEvent_t, cudaStream_t=0
cudaEventRecordWithFlags _ptsz: cudaEvent_t, cudaStream_t=0, uint=0
cudaEventQuery: cudaEvent_t
cudaEventSynchronize: cudaEvent_t
cudaEventDestroy: cudaEvent_t
cudaEventElapsedTime: float*, cudaEvent_t, cudaEvent_t
cudaImportExternalMemory: cudaExternalMemory_t*, const cudaExternalMemoryHandleDesc*
cudaExternalMemoryGetMappedBuffer: void**, cudaExternalMemory_t, const cudaExternalMemoryBufferDesc*
cudaExternalMemoryGetMappedMipmappedArray: cudaMipmappedArray_t*, cudaExternalMemory_t,
  const cudaExternalMemoryMipmappedArrayDesc*
cudaDestroyExternalMemory: cudaExternalMemory_t
cudaImportExternalSemaphore: cudaExternalSemaphore_t*, const cudaExternalSemaphoreHandleDesc*
cudaSignalExternalSemaphoresAsync _ptsz: const cudaExternalSemaphore_t*, const cudaExternalSemaphoreSignalParams*, uint,
  cudaStream_t=0
cudaWaitExternalSemaphoresAsync _ptsz: const cudaExternalSemaphore_t*, const cudaExternalSemaphoreWaitParams*, uint,
  cudaStream_t=0
cudaDestroyExternalSemaphore: cudaExternalSemaphore_t
cudaLaunchKernel _ptsz: const void*, dim3, dim3, void**, size_t, cudaStream_t
cudaLaunchKernelExC _ptsz: const cudaLaunchConfig_t*, const void*, void**
cudaLaunchCooperativeKernel _ptsz: const void*, dim3, dim3, void**, size_t, cudaStream_t
cudaFuncSetCacheConfig: const void*, cudaFuncCache
cudaFuncGetAttributes: cudaFuncAttributes*, const void*
cudaFuncSetAttribute: const void*, cudaFuncAttribute, int
cudaFuncGetName: const char**, const void*
cudaFuncGetParamInfo: const void*, size_t, size_t*, size_t*
cudaLaunchHostFunc _ptsz: cudaStream_t, cudaHostFn_t, void*
cudaFuncSetSharedMemConfig: const void*, cudaSharedMemConfig
cudaOccupancyMaxActiveBlocksPerMultiprocessor: int*, const void*, int, size_t
cudaOccupancyAvailableDynamicSMemPerBlock: size_t*, const void*, int, int
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: int*, const void*, int, size_t, uint
cudaOccupancyMaxPotentialClusterSize: int*, const void*, const cudaLaunchConfig_t*
cudaOccupancyMaxActiveClusters: int*, const void*, const cudaLaunchConfig_t*
cudaMallocManaged: void**, size_t, uint=1
cudaMalloc: void**, size_t
cudaMallocHost: void**, size_t
cudaMallocPitch: void**, size_t*, size_t, size_t
cudaMallocArray: cudaArray_t*, const cudaChannelFormatDesc*, size_t, size_t=0, uint=0
cudaFree: void*
cudaFreeHost: void*
cudaFreeArray: cudaArray_t
cudaFreeMipmappedArray: cudaMipmappedArray_t
cudaHostAlloc: void**, size_t, uint
cudaHostRegister: void*, size_t, uint
cudaHostUnregister: void*
cudaHostGetDevicePointer: void**, void*, uint
cudaHostGetFlags: uint*, void*
cudaMalloc3D: cudaPitchedPtr*, cudaExtent
cudaMalloc3DArray: cudaArray_t*, const cudaChannelFormatDesc*, cudaExtent, uint=0
cudaMallocMipmappedArray: cudaMipmappedArray_t*, const cudaChannelFormatDesc*, cudaExtent, uint, uint=0
cudaGetMipmappedArrayLevel: cudaArray_t*, cudaMipmappedArray_const_t, uint
cudaMemcpy3D _ptds: const cudaMemcpy3DParms*
cudaMemcpy3DPeer _ptds: const cudaMemcpy3DPeerParms*
cudaMemcpy3DAsync _ptsz: const cudaMemcpy3DParms*, cudaStream_t=0
cudaMemcpy3DPeerAsync _ptsz: const cudaMemcpy3DPeerParms*, cudaStream_t=0
cudaMemGetInfo: size_t*, size_t*
cudaArrayGetInfo: cudaChannelFormatDesc*, cudaExtent*, uint*, cudaArray_t
cudaArrayGetPlane: cudaArray_t*, cudaArray_t, uint
cudaArrayGetMemoryRequirements: cudaArrayMemoryRequirements*, cudaArray_t, int
cudaMipmappedArrayGetMemoryRequirements: cudaArrayMemoryRequirements*, cudaMipmappedArray_t, int
cudaArrayGetSparseProperties: cudaArraySparseProperties*, cudaArray_t
cudaMipmappedArrayGetSparseProperties: cudaArraySparseProperties*, cudaMipmappedArray_t
cudaMemcpy _ptds: void*, const void*, size_t, cudaMemcpyKind
cudaMemcpyPeer: void*, int, const void*, int, size_t
cudaMemcpy2D _ptds: void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind
cudaMemcpy2DToArray _ptds: cudaArray_t, size_t, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind
cudaMemcpy2DFromArray _ptds: void*, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, cudaMemcpyKind
cudaMemcpy2DArrayToArray _ptds: cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
  cudaMemcpyKind=cudaMemcpyDeviceToDevice
cudaMemcpyToSymbol _ptds: const void*, const void*, size_t, size_t=0, cudaMemcpyKind=cudaMemcpyHostToDevice
cudaMemcpyFromSymbol _ptds: void*, const void*, size_t, size_t=0, cudaMemcpyKind=cudaMemcpyDeviceToHost
cudaMemcpyAsync _ptsz: void*, const void*, size_t, cudaMemcpyKind, cudaStream_t=0
cudaMemcpyPeerAsync: void*, int, const void*, int, size_t, cudaStream_t=0
cudaMemcpyBatchAsync _ptsz: void* const*, const void* const*, const size_t*, size_t, cudaMemcpyAttributes*, size_t*,
  size_t, cudaStream_t
cudaMemcpy3DBatchAsync _ptsz: size_t, cudaMemcpy3DBatchOp*, ullong, cudaStream_t
cudaMemcpy2DAsync _ptsz: void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind, cudaStream_t=0
cudaMemcpy2DToArrayAsync _ptsz: cudaArray_t, size_t, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind,
  cudaStream_t=0
cudaMemcpy2DFromArrayAsync _ptsz: void*, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, cudaMemcpyKind,
  cudaStream_t=0
cudaMemcpyToSymbolAsync _ptsz: const void*, const void*, size_t, size_t, cudaMemcpyKind, cudaStream_t=0
cudaMemcpyFromSymbolAsync _ptsz: void*, const void*, size_t, size_t, cudaMemcpyKind, cudaStream_t=0
cudaMemset _ptds: void*, int, size_t
cudaMemset2D _ptds: void*, size_t, int, size_t, size_t
cudaMemset3D _ptds: cudaPitchedPtr, int, cudaExtent
cudaMemsetAsync _ptsz: void*, int, size_t, cudaStream_t=0
cudaMemset2DAsync _ptsz: void*, size_t, int, size_t, size_t, cudaStream_t=0
cudaMemset3DAsync _ptsz: cudaPitchedPtr, int, cudaExtent, cudaStream_t=0
cudaGetSymbolAddress: void**, const void*
cudaGetSymbolSize: size_t*, const void*
cudaMemPrefetchAsync _ptsz: const void*, size_t, cudaMemLocation, uint, cudaStream_t=0
cudaMemPrefetchBatchAsync _ptsz: void**, size_t*, size_t, cudaMemLocation*, size_t*, size_t, ullong, cudaStream_t
cudaMemDiscardBatchAsync _ptsz: void**, size_t*, size_t, ullong, cudaStream_t
cudaMemDiscardAndPrefetchBatchAsync _ptsz: void**, size_t*, size_t, cudaMemLocation*, size_t*, size_t, ullong,
  cudaStream_t
cudaMemAdvise: const void*, size_t, cudaMemoryAdvise, cudaMemLocation
cudaMemRangeGetAttribute: void*, size_t, cudaMemRangeAttribute, const void*, size_t
cudaMemRangeGetAttributes: void**, size_t*, cudaMemRangeAttribute*, size_t, const void*, size_t
cudaMemcpyToArray _ptds: cudaArray_t, size_t, size_t, const void*, size_t, cudaMemcpyKind
cudaMemcpyFromArray _ptds: void*, cudaArray_const_t, size_t, size_t, size_t, cudaMemcpyKind
cudaMemcpyArrayToArray _ptds: cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t,
  cudaMemcpyKind=cudaMemcpyDeviceToDevice
cudaMemcpyToArrayAsync _ptsz: cudaArray_t, size_t, size_t, const void*, size_t, cudaMemcpyKind, cudaStream_t=0
cudaMemcpyFromArrayAsync _ptsz: void*, cudaArray_const_t, size_t, size_t, size_t, cudaMemcpyKind, cudaStream_t=0
cudaMallocAsync _ptsz: void**, size_t, cudaStream_t
cudaFreeAsync _ptsz: void*, cudaStream_t
cudaMemPoolTrimTo: cudaMemPool_t, size_t
cudaMemPoolSetAttribute: cudaMemPool_t, cudaMemPoolAttr, void*
cudaMemPoolGetAttribute: cudaMemPool_t, cudaMemPoolAttr, void*
cudaMemPoolSetAccess: cudaMemPool_t, const cudaMemAccessDesc*, size_t
cudaMemPoolGetAccess: cudaMemAccessFlags*, cudaMemPool_t, cudaMemLocation*
cudaMemPoolCreate: cudaMemPool_t*, const cudaMemPoolProps*
cudaMemPoolDestroy: cudaMemPool_t
cudaMemGetDefaultMemPool: cudaMemPool_t*, cudaMemLocation*, cudaMemAllocationType
cudaMemGetMemPool: cudaMemPool_t*, cudaMemLocation*, cudaMemAllocationType
cudaMemSetMemPool: cudaMemLocation*, cudaMemAllocationType, cudaMemPool_t
cudaMallocFromPoolAsync _ptsz: void**, size_t, cudaMemPool_t, cudaStream_t
cudaMemPoolExportToShareableHandle: void*, cudaMemPool_t, cudaMemAllocationHandleType, uint
cudaMemPoolImportFromShareableHandle: cudaMemPool_t*, void*, cudaMemAllocationHandleType, uint
cudaMemPoolExportPointer: cudaMemPoolPtrExportData*, void*
cudaMemPoolImportPointer: void**, cudaMemPool_t, cudaMemPoolPtrExportData*
cudaPointerGetAttributes: cudaPointerAttributes*, const void*
cudaDeviceCanAccessPeer: int*, int, int
cudaDeviceEnablePeerAccess: int, uint
cudaDeviceDisablePeerAccess: int
cudaGraphicsUnregisterResource: cudaGraphicsResource_t
cudaGraphicsResourceSetMapFlags: cudaGraphicsResource_t, uint
cudaGraphicsMapResources: int, cudaGraphicsResource_t*, cudaStream_t=0
cudaGraphicsUnmapResources: int, cudaGraphicsResource_t*, cudaStream_t=0
cudaGraphicsResourceGetMappedPointer: void**, size_t*, cudaGraphicsResource_t
cudaGraphicsSubResourceGetMappedArray: cudaArray_t*, cudaGraphicsResource_t, uint, uint
cudaGraphicsResourceGetMappedMipmappedArray: cudaMipmappedArray_t*, cudaGraphicsResource_t
cudaGetChannelDesc: cudaChannelFormatDesc*, cudaArray_const_t
cudaCreateChannelDesc: int, int, int, int, cudaChannelFormatKind -> cudaChannelFormatDesc
cudaCreateTextureObject: cudaTextureObject_t*, const cudaResourceDesc*, const cudaTextureDesc*,
  const cudaResourceViewDesc*
cudaDestroyTextureObject: cudaTextureObject_t
cudaGetTextureObjectResourceDesc: cudaResourceDesc*, cudaTextureObject_t
cudaGetTextureObjectTextureDesc: cudaTextureDesc*, cudaTextureObject_t
cudaGetTextureObjectResourceViewDesc: cudaResourceViewDesc*, cudaTextureObject_t
cudaCreateSurfaceObject: cudaSurfaceObject_t*, const cudaResourceDesc*
cudaDestroySurfaceObject: cudaSurfaceObject_t
cudaGetSurfaceObjectResourceDesc: cudaResourceDesc*, cudaSurfaceObject_t
cudaDriverGetVersion: int*
cudaRuntimeGetVersion: int*
cudaLogsRegisterCallback: cudaLogsCallback_t, void*, cudaLogsCallbackHandle*
cudaLogsUnregisterCallback: cudaLogsCallbackHandle
cudaLogsCurrent: cudaLogIterator*, uint
cudaLogsDumpToFile: cudaLogIterator*, const char*, uint
cudaLogsDumpToMemory: cudaLogIterator*, char*, size_t*, uint
cudaGraphCreate: cudaGraph_t*, uint
cudaGraphAddKernelNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, const cudaKernelNodeParams*
cudaGraphKernelNodeGetParams: cudaGraphNode_t, cudaKernelNodeParams*
cudaGraphKernelNodeSetParams: cudaGraphNode_t, const cudaKernelNodeParams*
cudaGraphKernelNodeCopyAttributes: cudaGraphNode_t, cudaGraphNode_t
cudaGraphKernelNodeGetAttribute: cudaGraphNode_t, cudaLaunchAttributeID, cudaLaunchAttributeValue*
cudaGraphKernelNodeSetAttribute: cudaGraphNode_t, cudaLaunchAttributeID, const cudaLaunchAttributeValue*
cudaGraphAddMemcpyNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, const cudaMemcpy3DParms*
cudaGraphAddMemcpyNodeToSymbol: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, const void*, const void*,
  size_t, size_t, cudaMemcpyKind
cudaGraphAddMemcpyNodeFromSymbol: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, void*, const void*,
  size_t, size_t, cudaMemcpyKind
cudaGraphAddMemcpyNode1D: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, void*, const void*, size_t,
  cudaMemcpyKind
cudaGraphMemcpyNodeGetParams: cudaGraphNode_t, cudaMemcpy3DParms*
cudaGraphMemcpyNodeSetParams: cudaGraphNode_t, const cudaMemcpy3DParms*
cudaGraphMemcpyNodeSetParamsToSymbol: cudaGraphNode_t, const void*, const void*, size_t, size_t, cudaMemcpyKind
cudaGraphMemcpyNodeSetParamsFromSymbol: cudaGraphNode_t, void*, const void*, size_t, size_t, cudaMemcpyKind
cudaGraphMemcpyNodeSetParams1D: cudaGraphNode_t, void*, const void*, size_t, cudaMemcpyKind
cudaGraphAddMemsetNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, const cudaMemsetParams*
cudaGraphMemsetNodeGetParams: cudaGraphNode_t, cudaMemsetParams*
cudaGraphMemsetNodeSetParams: cudaGraphNode_t, const cudaMemsetParams*
cudaGraphAddHostNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, const cudaHostNodeParams*
cudaGraphHostNodeGetParams: cudaGraphNode_t, cudaHostNodeParams*
cudaGraphHostNodeSetParams: cudaGraphNode_t, const cudaHostNodeParams*
cudaGraphAddChildGraphNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, cudaGraph_t
cudaGraphChildGraphNodeGetGraph: cudaGraphNode_t, cudaGraph_t*
cudaGraphAddEmptyNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t
cudaGraphAddEventRecordNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, cudaEvent_t
cudaGraphEventRecordNodeGetEvent: cudaGraphNode_t, cudaEvent_t*
cudaGraphEventRecordNodeSetEvent: cudaGraphNode_t, cudaEvent_t
cudaGraphAddEventWaitNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, cudaEvent_t
cudaGraphEventWaitNodeGetEvent: cudaGraphNode_t, cudaEvent_t*
cudaGraphEventWaitNodeSetEvent: cudaGraphNode_t, cudaEvent_t
cudaGraphAddExternalSemaphoresSignalNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t,
  const cudaExternalSemaphoreSignalNodeParams*
cudaGraphExternalSemaphoresSignalNodeGetParams: cudaGraphNode_t, cudaExternalSemaphoreSignalNodeParams*
cudaGraphExternalSemaphoresSignalNodeSetParams: cudaGraphNode_t, const cudaExternalSemaphoreSignalNodeParams*
cudaGraphAddExternalSemaphoresWaitNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t,
  const cudaExternalSemaphoreWaitNodeParams*
cudaGraphExternalSemaphoresWaitNodeGetParams: cudaGraphNode_t, cudaExternalSemaphoreWaitNodeParams*
cudaGraphExternalSemaphoresWaitNodeSetParams: cudaGraphNode_t, const cudaExternalSemaphoreWaitNodeParams*
cudaGraphAddMemAllocNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, cudaMemAllocNodeParams*
cudaGraphMemAllocNodeGetParams: cudaGraphNode_t, cudaMemAllocNodeParams*
cudaGraphAddMemFreeNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, void*
cudaGraphMemFreeNodeGetParams: cudaGraphNode_t, void*
cudaDeviceGraphMemTrim: int
cudaDeviceGetGraphMemAttribute: int, cudaGraphMemAttributeType, void*
cudaDeviceSetGraphMemAttribute: int, cudaGraphMemAttributeType, void*
cudaGraphClone: cudaGraph_t*, cudaGraph_t
cudaGraphNodeFindInClone: cudaGraphNode_t*, cudaGraphNode_t, cudaGraph_t
cudaGraphNodeGetType: cudaGraphNode_t, cudaGraphNodeType*
cudaGraphGetNodes: cudaGraph_t, cudaGraphNode_t*, size_t*
cudaGraphGetRootNodes: cudaGraph_t, cudaGraphNode_t*, size_t*
cudaGraphGetEdges: cudaGraph_t, cudaGraphNode_t*, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*
cudaGraphNodeGetDependencies: cudaGraphNode_t, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*
cudaGraphNodeGetDependentNodes: cudaGraphNode_t, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*
cudaGraphAddDependencies: cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*, const cudaGraphEdgeData*, size_t
cudaGraphRemoveDependencies: cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*, const cudaGraphEdgeData*,
  size_t
cudaGraphDestroyNode: cudaGraphNode_t
cudaGraphInstantiate: cudaGraphExec_t*, cudaGraph_t, ullong=0
cudaGraphInstantiateWithFlags: cudaGraphExec_t*, cudaGraph_t, ullong=0
cudaGraphInstantiateWithParams _ptsz: cudaGraphExec_t*, cudaGraph_t, cudaGraphInstantiateParams*
cudaGraphExecGetFlags: cudaGraphExec_t, ullong*
cudaGraphExecKernelNodeSetParams: cudaGraphExec_t, cudaGraphNode_t, const cudaKernelNodeParams*
cudaGraphExecMemcpyNodeSetParams: cudaGraphExec_t, cudaGraphNode_t, const cudaMemcpy3DParms*
cudaGraphExecMemcpyNodeSetParamsToSymbol: cudaGraphExec_t, cudaGraphNode_t, const void*, const void*, size_t, size_t,
  cudaMemcpyKind
cudaGraphExecMemcpyNodeSetParamsFromSymbol: cudaGraphExec_t, cudaGraphNode_t, void*, const void*, size_t, size_t,
  cudaMemcpyKind
cudaGraphExecMemcpyNodeSetParams1D: cudaGraphExec_t, cudaGraphNode_t, void*, const void*, size_t, cudaMemcpyKind
cudaGraphExecMemsetNodeSetParams: cudaGraphExec_t, cudaGraphNode_t, const cudaMemsetParams*
cudaGraphExecHostNodeSetParams: cudaGraphExec_t, cudaGraphNode_t, const cudaHostNodeParams*
cudaGraphExecChildGraphNodeSetParams: cudaGraphExec_t, cudaGraphNode_t, cudaGraph_t
cudaGraphExecEventRecordNodeSetEvent: cudaGraphExec_t, cudaGraphNode_t, cudaEvent_t
cudaGraphExecEventWaitNodeSetEvent: cudaGraphExec_t, cudaGraphNode_t, cudaEvent_t
cudaGraphExecExternalSemaphoresSignalNodeSetParams: cudaGraphExec_t, cudaGraphNode_t,
  const cudaExternalSemaphoreSignalNodeParams*
cudaGraphExecExternalSemaphoresWaitNodeSetParams: cudaGraphExec_t, cudaGraphNode_t,
  const cudaExternalSemaphoreWaitNodeParams*
cudaGraphNodeSetEnabled: cudaGraphExec_t, cudaGraphNode_t, uint
cudaGraphNodeGetEnabled: cudaGraphExec_t, cudaGraphNode_t, uint*
cudaGraphExecUpdate: cudaGraphExec_t, cudaGraph_t, cudaGraphExecUpdateResultInfo*
cudaGraphUpload _ptsz: cudaGraphExec_t, cudaStream_t
cudaGraphLaunch _ptsz: cudaGraphExec_t, cudaStream_t
cudaGraphExecDestroy: cudaGraphExec_t
cudaGraphDestroy: cudaGraph_t
cudaGraphDebugDotPrint: cudaGraph_t, const char*, uint
cudaUserObjectCreate: cudaUserObject_t*, void*, cudaHostFn_t, uint, uint
cudaUserObjectRetain: cudaUserObject_t, uint=1
cudaUserObjectRelease: cudaUserObject_t, uint=1
cudaGraphRetainUserObject: cudaGraph_t, cudaUserObject_t, uint=1, uint=0
cudaGraphReleaseUserObject: cudaGraph_t, cudaUserObject_t, uint=1
cudaGraphAddNode: cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, const cudaGraphEdgeData*, size_t,
  cudaGraphNodeParams*
cudaGraphNodeSetParams: cudaGraphNode_t, cudaGraphNodeParams*
cudaGraphExecNodeSetParams: cudaGraphExec_t, cudaGraphNode_t, cudaGraphNodeParams*
cudaGraphConditionalHandleCreate: cudaGraphConditionalHandle*, cudaGraph_t, uint=0, uint=0
cudaGetDriverEntryPoint _ptsz: const char*, void**, ullong, cudaDriverEntryPointQueryResult*=0
cudaGetDriverEntryPointByVersion _ptsz: const char*, void**, uint, ullong, cudaDriverEntryPointQueryResult*=0
cudaLibraryLoadData: cudaLibrary_t*, const void*, cudaJitOption*, void**, uint, cudaLibraryOption*, void**, uint
cudaLibraryLoadFromFile: cudaLibrary_t*, const char*, cudaJitOption*, void**, uint, cudaLibraryOption*, void**, uint
cudaLibraryUnload: cudaLibrary_t
cudaLibraryGetKernel: cudaKernel_t*, cudaLibrary_t, const char*
cudaLibraryGetGlobal: void**, size_t*, cudaLibrary_t, const char*
cudaLibraryGetManaged: void**, size_t*, cudaLibrary_t, const char*
cudaLibraryGetUnifiedFunction: void**, cudaLibrary_t, const char*
cudaLibraryGetKernelCount: uint*, cudaLibrary_t
cudaLibraryEnumerateKernels: cudaKernel_t*, uint, cudaLibrary_t
cudaKernelSetAttributeForDevice: cudaKernel_t, cudaFuncAttribute, int, int
cudaGetExportTable: const void**, const cudaUUID_t*
cudaGetFuncBySymbol: cudaFunction_t*, const void*
cudaGetKernel: cudaKernel_t*, const void*
cudaProfilerStart:
cudaProfilerStop:`,
  additions: `
cudaOccupancyMaxPotentialBlockSizeWithFlags: int*, int*, const void*, size_t=0, int=0, uint=0`,
  otherSymbols: `
cudaEGLStreamConsumer{AcquireFrame,Connect,ConnectWithFlags,Disconnect,ReleaseFrame}
cudaEGLStreamProducer{Connect,Disconnect,PresentFrame,ReturnFrame}
cuda{EventCreateFromEGLSync,GLGetDevices,GLMapBufferObject,GLMapBufferObjectAsync,GLRegisterBufferObject}
cudaGLSet{BufferObjectMapFlags,GLDevice} cudaGLUnmapBufferObject{,Async} cudaGLUnregisterBufferObject
cudaGraphics{EGLRegisterImage,GLRegisterBuffer,GLRegisterImage,ResourceGetMappedEglFrame}
cudaGraphicsVDPAURegister{OutputSurface,VideoSurface} cuda{VDPAUGetDevice,VDPAUSetVDPAUDevice}`,
  symbolVersions: "libcudart.so.13: *",
};
