// The functions of the runtime, driver and run-time compilation APIs.
import { prefixed, renamed, type Twin } from "./rules.js";

/** `cudaX` and `cuX` are both `hipX`. */
const inBothApis = `
  DriverGetVersion Profiler{Start,Stop} LaunchHostFunc
  Device{Get{Attribute,ByPCIBusId,PCIBusId,P2PAttribute,DefaultMemPool},{Get,Set}{MemPool,GraphMemAttribute}}
  Device{CanAccessPeer,GraphMemTrim}
  Stream{AddCallback,AttachMemAsync,BeginCapture{,ToGraph},CreateWithPriority,Destroy,EndCapture,IsCapturing,Query}
  Stream{Get{CaptureInfo,Flags,Priority},Synchronize,UpdateCaptureDependencies,WaitEvent}
  ThreadExchangeStreamCaptureMode Event{Destroy,ElapsedTime,Query,Record,Synchronize}
  Mem{Advise,GetInfo,PrefetchAsync,RangeGetAttribute{,s}}
  MemPool{Create,Destroy,TrimTo,{Get,Set}{Access,Attribute},Export{Pointer,ToShareableHandle}}
  MemPoolImport{Pointer,FromShareableHandle} Ipc{{Get,Open}{Event,Mem}Handle,CloseMemHandle}
  {Import,Destroy}External{Memory,Semaphore} {Signal,Wait}ExternalSemaphoresAsync ExternalMemoryGetMappedBuffer
  GLGetDevices Graphics{GLRegister{Buffer,Image},{Map,Unmap}Resources,UnregisterResource}
  Graphics{ResourceGetMappedPointer,SubResourceGetMappedArray}
  Graph{Create,Clone,Destroy{,Node},DebugDotPrint,Launch,Upload,Instantiate{,WithFlags,WithParams}}
  Graph{{Add,Remove}Dependencies,Get{Edges,Nodes,RootNodes},{Retain,Release}UserObject}
  GraphAdd{,ChildGraph,Empty,Event{Record,Wait},ExternalSemaphores{Signal,Wait},Host,Kernel,MemAlloc}Node
  Graph{Host,Kernel,Memset,ExternalSemaphores{Signal,Wait}}Node{Get,Set}Params GraphMem{Alloc,Free}NodeGetParams
  Graph{Event{Record,Wait}Node{Get,Set}Event,ChildGraphNodeGetGraph,KernelNode{CopyAttributes,{Get,Set}Attribute}}
  GraphNode{FindInClone,Get{Dependencies,DependentNodes,Enabled,Type},Set{Enabled,Params}}
  GraphExec{Destroy,GetFlags,Update,Event{Record,Wait}NodeSetEvent}
  GraphExec{,ChildGraph,Host,Kernel,ExternalSemaphores{Signal,Wait}}NodeSetParams
  UserObject{Create,Retain,Release} Library{Load{Data,FromFile},Unload,GetKernel{,Count}}`;

/** `cudaX` is `hipX`, and `cuX`, whose parameters differ, is `hipDrvX`. */
const withDriverForm = `
  GetError{Name,String} Memcpy3D{,Async} PointerGetAttributes
  GraphAdd{MemFree,Memcpy,Memset}Node GraphExec{Memcpy,Memset}NodeSetParams GraphMemcpyNode{Get,Set}Params`;

/** `cudaX` is `hipX`, and `cuX`, which takes a module's function, is `hipModuleX`. */
const withModuleForm = `
  Launch{Kernel,CooperativeKernel{,MultiDevice}}
  OccupancyMax{ActiveBlocksPerMultiprocessor,PotentialBlockSize}{,WithFlags}`;

const inRuntimeApi = `
  RuntimeGetVersion {Get,PeekAt}LastError ChooseDevice GetDevice{,Count,Flags,Properties} SetDevice{,Flags}
  SetValidDevices GetDriverEntryPoint=GetProcAddress
  Device{Reset,Synchronize,GetStreamPriorityRange,{Get,Set}{CacheConfig,Limit,SharedMemConfig}}
  Device{Enable,Disable}PeerAccess ThreadExit=DeviceReset ThreadSynchronize=DeviceSynchronize
  ThreadGetCacheConfig=DeviceGetCacheConfig ThreadSetCacheConfig=DeviceSetCacheConfig
  {Stream,Event}Create{,WithFlags} Func{GetAttributes,Set{Attribute,CacheConfig,SharedMemConfig}} GetFuncBySymbol
  OccupancyMaxPotentialBlockSizeVariableSMem{,WithFlags} ConfigureCall SetupArgument Launch=LaunchByPtr
  Malloc{,3D,3DArray,Array,Async,FromPoolAsync,Managed,MipmappedArray,Pitch} MallocHost=HostMalloc
  Free{,Array,Async,MipmappedArray} FreeHost=HostFree Host{Alloc,Get{DevicePointer,Flags},Register,Unregister}
  ArrayGetInfo GetMipmappedArrayLevel GetSymbol{Address,Size}
  Memcpy{,2D{,FromArray,ToArray},{From,To}Symbol,Peer}{,Async} Memcpy{{From,To}Array,2DArrayToArray}
  Memset{,2D,3D}{,Async}
  {Create,Get}ChannelDesc {Create,Destroy}{Texture,Surface}Object GetTextureObject{Resource,ResourceView,Texture}Desc
  BindTexture{,2D,ToArray,ToMipmappedArray} UnbindTexture GetTexture{AlignmentOffset,Reference}
  Graph{AddMemcpyNode,{,Exec}MemcpyNodeSetParams}{1D,FromSymbol,ToSymbol}`;

const inDriverApi = `
  Init GetProcAddress Device{Get{,Name,Uuid},TotalMem,ComputeCapability} DeviceGetCount=GetDeviceCount
  DevicePrimaryCtx{GetState,Release,Reset,Retain,SetFlags}
  Ctx{Create,Destroy,Synchronize,Get{ApiVersion,Device,Flags},{Get,Set}{CacheConfig,SharedMemConfig}}
  Ctx{{Get,Set,Push,Pop}Current,{Enable,Disable}PeerAccess}
  CtxGetLimit=DeviceGetLimit CtxSetLimit=DeviceSetLimit CtxGetStreamPriorityRange=DeviceGetStreamPriorityRange
  Module{Get{Function,Global,TexRef},Load{,Data,DataEx},Unload} FuncGetAttribute
  StreamCreate=StreamCreateWithFlags EventCreate=EventCreateWithFlags
  Stream{{Wait,Write}Value{32,64},GetCaptureInfo_v2}
  MemAlloc=Malloc MemAllocAsync=MallocAsync MemAllocFromPoolAsync=MallocFromPoolAsync MemAllocManaged=MallocManaged
  MemFree=Free MemFreeAsync=FreeAsync MemFreeHost=HostFree Mem{Alloc{Host,Pitch},GetAddressRange}
  Memcpy{AtoA,AtoD,DtoA,{AtoH,HtoA,DtoD,DtoH,HtoD}{,Async}} MemsetD{8,16,32}{,Async}
  Memcpy2D=MemcpyParam2D Memcpy2DAsync=MemcpyParam2DAsync Memcpy2DUnaligned=DrvMemcpy2DUnaligned
  Mem{Address{Free,Reserve},Create,Release,Map{,ArrayAsync},Unmap,{Get,Set}Access,RetainAllocationHandle}
  Mem{{ExportTo,ImportFrom}ShareableHandle,GetAllocation{Granularity,PropertiesFromHandle}} Pointer{Get,Set}Attribute
  Array{{,3D}{Create,GetDescriptor},Destroy} MipmappedArray{Create,Destroy,GetLevel}
  TexObject{Create,Destroy,Get{Resource,ResourceView,Texture}Desc}
  TexRef{Get,Set}{Address{,Mode},Array,BorderColor,FilterMode,Flags,Format,MaxAnisotropy}
  TexRef{{Get,Set}Mipmap{FilterMode,LevelBias,LevelClamp},Set{Address2D,MipmappedArray}}
  TexRefGetMipmappedArray=TexRefGetMipMappedArray
  Graph{AddBatchMemOpNode,BatchMemOpNode{Get,Set}Params,ExecBatchMemOpNodeSetParams}`;

/** The driver's functions that `cuda.h` turns into `NAME_v2`, which programs also spell out. */
export const versionedDriverFunctions = `
  cu{Device{GetUuid,TotalMem,PrimaryCtx{Release,Reset,SetFlags}},Ctx{Create,Destroy,{Push,Pop}Current}}
  cu{Link{Create,AddData,AddFile},ModuleGetGlobal,Array{,3D}{Create,GetDescriptor},EventDestroy,GraphInstantiate}
  cuMem{Alloc{,Host,Pitch},Free,Get{AddressRange,Info},Host{GetDevicePointer,Register},setD{8,16,32}}
  cuMemcpy{AtoA,AtoD,DtoA,2DUnaligned,{AtoH,HtoA,DtoD,DtoH,HtoD,2D,3D}{,Async}}
  cuStream{BeginCapture,Destroy,{Wait,Write}Value{32,64}}
  cu{TexRef{GetAddress,SetAddress{,2D}},GraphicsResourceGetMappedPointer}`;

export function runtimeFunctions(): Twin[] {
  return [
    ...prefixed("cuda", "hip", [inBothApis, withDriverForm, withModuleForm, inRuntimeApi].join(" ")),
    ...prefixed("make_cuda", "make_hip", "Extent PitchedPtr Pos"),
  ];
}

export function driverFunctions(): Twin[] {
  return [
    ...prefixed("cu", "hip", `${inBothApis} ${inDriverApi}`),
    ...prefixed("cu", "hipDrv", withDriverForm),
    ...prefixed("cu", "hipModule", withModuleForm),
    ...prefixed("cuMemHost", "hipHost", "Alloc Get{DevicePointer,Flags} Register Unregister"),
    ...prefixed("cuLink", "hiprtcLink", "Create Add{Data,File} Complete Destroy"),
    ...renamed("cuTexRefSetAddress2D_v3=hipTexRefSetAddress2D"),
  ];
}

export function rtcNames(): Twin[] {
  const functions = `
    Program Result Version {Create,Compile,Destroy}Program AddNameExpression
    Get{ErrorString,LoweredName,ProgramLog{,Size}}
    GetPTX=GetCode GetPTXSize=GetCodeSize GetCUBIN=GetBitcode GetCUBINSize=GetBitcodeSize`;
  const results = `
    SUCCESS ERROR_{OUT_OF_MEMORY,COMPILATION,INTERNAL_ERROR,INVALID_{INPUT,OPTION,PROGRAM},NAME_EXPRESSION_NOT_VALID}
    ERROR_{{PROGRAM_CREATION,BUILTIN_OPERATION}_FAILURE,NO_{NAME_EXPRESSIONS_AFTER,LOWERED_NAMES_BEFORE}_COMPILATION}`;
  return [...prefixed("nvrtc", "hiprtc", functions), ...prefixed("NVRTC_", "HIPRTC_", results)];
}
