// cuSPARSE, cuFFT and cuRAND.
import { prefixed, type Twin } from "./rules.js";

export function sparseNames(): Twin[] {
  const types = `
    {Handle,Status,Action,DiagType,Direction,FillMode,Format,IndexBase,IndexType,MatrixType,Operation,Order}_t
    {PointerMode,SolvePolicy,SpMatAttribute,MatDescr,HybMat,HybPartition,ColorInfo,{,Const}{Dn,Sp}{Mat,Vec}Descr}_t
    {Csr2Csc,DenseToSparse,SparseToDense,SDDMM,Sp{GEMM,MM,MV,SM,SV}}Alg_t Sp{GEMM,SM,SV}Descr{,_t}`;
  const helpers = `
    Get{ErrorName,ErrorString,Version} {Get,Set}{Stream,PointerMode,Mat{DiagType,FillMode,IndexBase,Type}} CopyMatDescr
    {Create,Destroy}{,MatDescr,HybMat,{{Bsr,Csr}{ic02,ilu02,sm2,sv2},Csrgemm2,Csru2csr,Color,Prune}Info}
    CreateIdentityPermutation`;
  const generic = `
    Create{{,Const}{Coo,Csc,Csr,BlockedEll,DnMat,DnVec,SpVec},CooAoS} Destroy{Dn,Sp}{Mat,Vec}
    {,Const}{{Coo,Csc,Csr,BlockedEll,DnMat,DnVec,SpVec}Get,{Dn,Sp}{Mat,Vec}GetValues} CooAoSGet
    {Coo,Csc,Csr}SetPointers {Coo,Csr}SetStridedBatch {Dn,Sp}{{Mat,Vec}SetValues,Mat{Get,Set}StridedBatch}
    SpMat{Get{Attribute,Format,IndexBase,Size},SetAttribute} SpVecGetIndexBase Axpby Gather Scatter Rot
    {SpMM,SpMV,SDDMM}{,_bufferSize,_preprocess} {SpVV,SparseToDense,Csr2cscEx2}{,_bufferSize}
    DenseToSparse_{analysis,bufferSize,convert} Sp{SM,SV}_{analysis,bufferSize,solve}
    Sp{GEMM,SM,SV}_{create,destroy}Descr SpGEMM{,reuse}_{workEstimation,compute,copy} SpGEMMreuse_nnz`;
  const inEveryPrecision = `
    axpyi doti gthr{,z} sctr {bsr,bsrx,csr,hyb}mv gemvi{,_bufferSize} bsrmm csrmm{,2} gemmi csrcolor nnz{,_compress}
    csrge{am,mm}{,2,2_bufferSizeExt} {{bsr,csr}sv2,bsrsm2}_{analysis,bufferSize,solve} {bsr,csr}sv2_bufferSizeExt
    csrsm2_{analysis,bufferSizeExt,solve} {bsr,csr}{{ic02,ilu02}{,_analysis,_bufferSize},ilu02_numericBoost}
    csr{ic02,ilu02}_bufferSizeExt {gtsv2{,_nopivot,StridedBatch},g{t,p}svInterleavedBatch,csru2csr}{,_bufferSizeExt}
    {bsr,gebsr,hyb,dense}2csr csr2{bsr,csc,csru,csr_compress,dense,hyb} csc2dense dense2csc
    {csr2gebsr,gebsr2geb{sc,sr}}{,_bufferSize}`;
  const inSomePrecisions = `
    {C,Z}dotci {S,D}roti {S,D}prune{Csr,Dense}2csr{,ByPercentage}{,_bufferSizeExt}
    {S,D}prune{Csr,Dense}2csrNnz{,ByPercentage}
    X{coo2csr,csr2coo,coosort{ByRow,ByColumn},{csr,csc}sort,{coo,csr,csc}sort_bufferSizeExt}
    X{csrge{am,mm}{,2},csr2{bsr,gebsr},gebsr2gebsr}Nnz X{bsr,csr}{ic02,ilu02,sm2,sv2}_zeroPivot`;
  const constants = `
    STATUS_{SUCCESS,NOT_{INITIALIZED,SUPPORTED},{ALLOC,EXECUTION}_FAILED,INVALID_VALUE,ARCH_MISMATCH,ZERO_PIVOT}
    STATUS_{{MAPPING,INTERNAL}_ERROR,MATRIX_TYPE_NOT_SUPPORTED,INSUFFICIENT_RESOURCES}
    ACTION_{SYMBOLIC,NUMERIC} DIAG_TYPE_{,NON_}UNIT DIRECTION_{ROW,COLUMN} FILL_MODE_{LOWER,UPPER} ORDER_{COL,ROW}
    FORMAT_{CSR,CSC,COO,COO_AOS,BLOCKED_ELL} INDEX_{16U,32I,64I,BASE_{ZERO,ONE}} POINTER_MODE_{HOST,DEVICE}
    MATRIX_TYPE_{GENERAL,SYMMETRIC,HERMITIAN,TRIANGULAR} OPERATION_{,NON_,CONJUGATE_}TRANSPOSE
    HYB_PARTITION_{AUTO,USER,MAX} SOLVE_POLICY_{NO,USE}_LEVEL SPMAT_{FILL_MODE,DIAG_TYPE}
    {CSR2CSC,DENSETOSPARSE,SPARSETODENSE,SDDMM,MM,MV,SP{MM,MV,SM,SV}}_ALG_DEFAULT
    {CSR2CSC,CSRMV,SPMV_{COO,CSR}}_ALG{1,2} {COOMM,SPGEMM,SPMM_{COO,CSR}}_ALG{1,2,3} {CSRMM,SPMM_BLOCKED_ELL}_ALG1
    SPMM_COO_ALG4 COOMV_ALG SPGEMM_DEFAULT SPGEMM_CSR_ALG_DETERMINITIC=SPGEMM_CSR_ALG_DETERMINISTIC
    SPGEMM_CSR_ALG_NONDETERMINITIC=SPGEMM_CSR_ALG_NONDETERMINISTIC`;
  return [
    ...prefixed("cusparse", "hipsparse", [types, helpers, generic, inSomePrecisions].join(" ")),
    ...["S", "D", "C", "Z"].flatMap((letter) => prefixed(`cusparse${letter}`, `hipsparse${letter}`, inEveryPrecision)),
    ...prefixed("CUSPARSE_", "HIPSPARSE_", constants),
  ];
}

export function fftNames(): Twin[] {
  const transforms = "{C2C,C2R,R2C,Z2Z,Z2D,D2Z}";
  const names = `
    Handle {,Double}{Complex,Real} {Result,Type,XtCallbackType}{,_t} Callback{Load,Store}{C,Z,R,D}
    Create Destroy Exec${transforms} {Plan,MakePlan,Estimate,GetSize}{1d,2d,3d,Many} {MakePlan,GetSize}Many64
    Get{Size,Property,Version} Set{AutoAllocation,Stream,WorkArea} Xt{ClearCallback,SetCallback{,SharedSize}}`;
  const constants = `
    ${transforms} FORWARD INVERSE=BACKWARD CB_{{LD,ST}_{COMPLEX,REAL}{,_DOUBLE},UNDEFINED}
    SUCCESS {ALLOC,EXEC,SETUP}_FAILED INVALID_{DEVICE,PLAN,SIZE,TYPE,VALUE} {INTERNAL,PARSE}_ERROR
    NOT_{IMPLEMENTED,SUPPORTED} INCOMPLETE_PARAMETER_LIST NO_WORKSPACE UNALIGNED_DATA`;
  return [...prefixed("cufft", "hipfft", names), ...prefixed("CUFFT_", "HIPFFT_", constants)];
}

export function randomNames(): Twin[] {
  const host = `
    {Status,Ordering}{,_t} {Generator,DiscreteDistribution}_{t,st} RngType{_t,}=RngType_t DirectionVectors{32,64}_t
    DirectionVectorSet{_t,}=DirectionVectorSet_t Create{Generator{,Host},PoissonDistribution}
    Destroy{Generator,Distribution} Generate{,LongLong,Poisson,Seeds,{Uniform,Normal,LogNormal}{,Double}}
    Get{Version,{DirectionVectors,ScrambleConstants}{32,64}} MakeMTGP32{Constants,KernelState}
    Set{Stream,Generator{Offset,Ordering},PseudoRandomGeneratorSeed,QuasiRandomGeneratorDimensions}`;
  const device = `
    {,State{,XORWOW,MRG32k3a,Mtgp32,Philox4_32_10,{,Scrambled}Sobol{32,64}}{,_t}}
    _init _{discrete,poisson}{,4} _{,log_}normal{,2,4}{,_double} _uniform{{,4}{,_double},2_double}`;
  const constants = `
    STATUS_{SUCCESS,{VERSION,ARCH}_MISMATCH,NOT_INITIALIZED,{ALLOCATION,INITIALIZATION}_FAILED,{TYPE,INTERNAL}_ERROR}
    STATUS_{OUT_OF_RANGE,LENGTH_NOT_MULTIPLE,DOUBLE_PRECISION_REQUIRED,{LAUNCH,PREEXISTING}_FAILURE}
    RNG_{TEST,PSEUDO_{DEFAULT,XORWOW,MRG32K3A,MTGP32,MT19937,PHILOX4_32_10},QUASI_{DEFAULT,{,SCRAMBLED_}SOBOL{32,64}}}
    ORDERING_{PSEUDO_{BEST,DEFAULT,SEEDED,LEGACY,DYNAMIC},QUASI_DEFAULT} {,SCRAMBLED_}DIRECTION_VECTORS_{32,64}_JOEKUO6`;
  return [...prefixed("curand", "hiprand", `${host} ${device}`), ...prefixed("CURAND_", "HIPRAND_", constants)];
}
