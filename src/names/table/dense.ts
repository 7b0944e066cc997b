// cuBLAS, cuBLASLt and cuSOLVER. Routines begin with their precision: S and D are real, C and Z complex.
import { expand, prefixed, renamed, suffixed, type Twin } from "./rules.js";

/**
 * BLAS routines. cuBLAS has the `classic` ones with and without `_v2`, and those marked wide with `_64` too.
 * hipBLAS in ROCm 6 adds `_v2` of its own to the routines that take HIP's complex and data types.
 */
function routines(
  hipSuffix: "" | "_v2",
  lists: Record<"classic" | "classicWide" | "added" | "addedWide", string>,
): Twin[] {
  const spell = (list: string, cudaSuffixes: string[], widths: string[]): Twin[] =>
    expand(list).flatMap((name) =>
      widths.flatMap((width) =>
        cudaSuffixes.map((suffix): Twin => [`cublas${name}${suffix}${width}`, `hipblas${name}${hipSuffix}${width}`]),
      ),
    );
  return [
    ...spell(lists.classic, ["", "_v2"], [""]),
    ...spell(lists.classicWide, ["", "_v2"], ["", "_64"]),
    ...spell(lists.added, [""], [""]),
    ...spell(lists.addedWide, [""], ["", "_64"]),
  ];
}

export function blasNames(): Twin[] {
  const classic = "{rotg,symm,syrk,syr2k,trmm,trsm}";
  const classicWide = "{axpy,copy,rot,scal,swap,gbmv,gemv,symv,syr,syr2,t{b,p,r}{m,s}v,gemm}";
  const added = "{syrkx,dgmm,geam,{gels,geqrf,getrf,getri,getrs,trsm}Batched}";
  const addedWide = "gem{m,v}{,Strided}Batched";
  const helpers = `
    {Handle,Status,Operation,FillMode,DiagType,SideMode,PointerMode,AtomicsMode,GemmAlgo,Math,ComputeType}_t
    Status=Status_t {Get,Set}{AtomicsMode,MathMode,{Matrix,Vector}{,Async}}`;
  const constants = `
    STATUS_{SUCCESS,NOT_{INITIALIZED,SUPPORTED},{ALLOC,EXECUTION}_FAILED,INVALID_VALUE,ARCH_MISMATCH}
    STATUS_{MAPPING,INTERNAL}_ERROR STATUS_LICENSE_ERROR=STATUS_UNKNOWN
    OP_{N,T,C} OP_HERMITAN=OP_C FILL_MODE_{LOWER,UPPER,FULL} DIAG_{,NON_}UNIT SIDE_{LEFT,RIGHT}
    POINTER_MODE_{HOST,DEVICE} ATOMICS_{,NOT_}ALLOWED GEMM_{DEFAULT,DFALT}=GEMM_DEFAULT
    {DEFAULT,PEDANTIC,{,TF32_}TENSOR_OP}_MATH MATH_DISALLOW_REDUCED_PRECISION_REDUCTION
    COMPUTE_{{16F,32F,32I,64F}{,_PEDANTIC},32F_FAST_{16F,16BF,TF32}}`;
  return [
    ...routines("", {
      classic: `{S,D}${classic} {S,D}rotmg`,
      classicWide: `{S,D}${classicWide} {S,D}{asum,dot,nrm2,rotm,ger,s{b,p}mv,spr,spr2} I{s,d}a{max,min}`,
      added: `{S,D}${added}`,
      addedWide: `{S,D}${addedWide} Hgemm{,Batched,StridedBatched}`,
    }),
    ...routines("_v2", {
      classic: `{C,Z}${classic} {C,Z}hemm`,
      classicWide: `{C,Z}${classicWide} {C,Z}{{dot,ger}{c,u},h{b,e,p}mv,{her,hpr}{,2},her{,2}k}
        I{c,z}a{max,min} {Sc,Dz}{asum,nrm2} {Cs,Zd}{rot,scal}`,
      added: `{C,Z}${added} Gemm{,Batched,StridedBatched}Ex`,
      addedWide: `{C,Z}${addedWide} {C,Z}herkx {Axpy,Dot,Dotc,Nrm2,Rot,Scal}Ex`,
    }),
    ...suffixed("_v2", prefixed("cublas", "hipblas", "Create Destroy {Get,Set}{Stream,PointerMode}")),
    ...prefixed("cublas", "hipblas", helpers),
    ...prefixed("CUBLAS_", "HIPBLAS_", constants),
    ...renamed("cublasDataType_t=hipDataType"),
    ...lightweightBlasNames(),
  ];
}

function lightweightBlasNames(): Twin[] {
  const objects = "{MatmulDesc,MatmulPreference,MatrixLayout,MatrixTransformDesc}";
  const names = `
    Create Destroy Matmul MatmulAlgoGetHeuristic MatrixTransform
    ${objects}{_t,Opaque_t,Create,Destroy,{Get,Set}Attribute} MatrixLayoutStruct=MatrixLayoutOpaque_t
    {Handle,Epilogue,Order,PointerMode,MatmulAlgo,MatmulHeuristicResult,MatrixLayoutAttribute}_t
    {MatmulDesc,MatmulPreference,MatrixTransformDesc}Attributes_t`;
  const constants = `
    EPILOGUE_{DEFAULT,BIAS,BGRAD{A,B},DGELU{,_BGRAD},{RELU,GELU,GELU_AUX}{,_BIAS}} ORDER_{COL,ROW}
    POINTER_MODE_{HOST,DEVICE,ALPHA_DEVICE_VECTOR_BETA_HOST} MATMUL_PREF_{SEARCH_MODE,MAX_WORKSPACE_BYTES}
    MATMUL_DESC_{TRANS{A,B},POINTER_MODE,BIAS_{POINTER,DATA_TYPE},{A,B,C,D}_SCALE_POINTER,AMAX_D_POINTER}
    MATMUL_DESC_EPILOGUE{,_AUX_{POINTER,LD,BATCH_STRIDE,SCALE_POINTER}}
    MATRIX_LAYOUT_{TYPE,ORDER,ROWS,COLS,LD,BATCH_COUNT,STRIDED_BATCH_OFFSET}
    MATRIX_TRANSFORM_DESC_{SCALE_TYPE,POINTER_MODE,TRANS{A,B}}`;
  return [...prefixed("cublasLt", "hipblasLt", names), ...prefixed("CUBLASLT_", "HIPBLASLT_", constants)];
}

export function solverNames(): Twin[] {
  const dense = `
    {Create,Destroy}{,Params,{Gesvdj,Syevj}Info} {Get,Set}DeterministicMode SetAdvOptions {Function,Params}_t
    {{S,D,C,Z,X}{geqrf,getrf,potrf},{S,D,C,Z}{gebrd,gesvd{,j,jBatched,aStridedBatched},potri,sytrf}}{,_bufferSize}
    {S,D,C,Z,X}{getrs,potrs} {S,D,C,Z}potr{f,s}Batched {SS,DD,CC,ZZ}ge{ls,sv}{,_bufferSize}
    {{S,D}or,{C,Z}un}{gbr,gqr,gtr,mqr,mtr}{,_bufferSize}
    {{S,D}sy,{C,Z}he}{{ev,gv}{d,dx,j},evjBatched,trd}{,_bufferSize}
    X{gesvdj,syevj}{Get{Residual,Sweeps},Set{MaxSweeps,SortEig,Tolerance}}`;
  const refactorisation = `
    {Handle,Factorization,MatrixFormat,NumericBoostReport,ResetValuesFastMode,TriangularSolve,UnitDiagonal}_t
    Create Destroy Setup{Host,Device} {,Batch}{Analyze,Refactor,ResetValues,Solve} Batch{SetupHost,ZeroPivot} SetAlgs
    {Get,Set}{MatrixFormat,NumericProperties,ResetValuesFastMode} GetNumericBoostReport AccessBundledFactorsDevice
    Extract{Bundled,Split}FactorsHost`;
  const others = `
    {Status,AlgMode,DeterministicMode,Eig{Mode,Range,Type}}_t DnHandle_t=Handle_t DnGetStream=GetStream
    DnSetStream=SetStream Sp{Handle_t,Create,Destroy,SetStream,{S,D}csrlsvchol{,Host}}`;
  const constants = `
    _STATUS_{SUCCESS,NOT_{INITIALIZED,SUPPORTED},{ALLOC,EXECUTION}_FAILED,INVALID_VALUE,ARCH_MISMATCH,ZERO_PIVOT}
    _STATUS_{{MAPPING,INTERNAL}_ERROR,MATRIX_TYPE_NOT_SUPPORTED} _STATUS_IRS_INTERNAL_ERROR=_STATUS_INTERNAL_ERROR
    _STATUS_IRS_NOT_SUPPORTED=_STATUS_NOT_SUPPORTED _STATUS_IRS_PARAMS_INVALID=_STATUS_INVALID_VALUE
    _ALG_{0,1} _{,ALLOW_NON_}DETERMINISTIC_RESULTS _EIG_{MODE_{,NO}VECTOR,RANGE_{ALL,I,V},TYPE_{1,2,3}} DN_GETRF
    RF_{FACTORIZATION_ALG{0,1,2},TRIANGULAR_SOLVE_ALG{1,2,3},MATRIX_FORMAT_{CSR,CSC},NUMERIC_BOOST_{,NOT_}USED}
    RF_{RESET_VALUES_FAST_MODE_{ON,OFF},UNIT_DIAGONAL_{STORED,ASSUMED}_{L,U}}`;
  return [
    ...prefixed("cusolverDn", "hipsolverDn", dense),
    ...prefixed("cusolverRf", "hipsolverRf", refactorisation),
    ...prefixed("cusolver", "hipsolver", others),
    ...prefixed("CUSOLVER", "HIPSOLVER", constants),
    ...renamed("cusolver_int_t=int gesvdjInfo_t=hipsolverGesvdjInfo_t syevjInfo_t=hipsolverSyevjInfo_t"),
  ];
}
