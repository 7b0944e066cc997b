// cuBLASLt and hipBLASLt. There is one algorithm, which needs no workspace.
import { unsupported } from "../../../../base/errors.js";
import { planSum } from "../../../../libraries/blas/elementwise.js";
import { planLayer } from "../../../../libraries/blas/layer.js";
import { isEmpty, noMatrix, typeOf } from "../../../../libraries/blas/matrix.js";
import { isKnownToBe, type Scalar } from "../../../../libraries/numbers.js";
import { Api, type ApiText } from "../../../../names/abi/api.js";
import { cublasLt as cublasLtText, hipblasLt as hipblasLtText } from "../../../../names/abi/math/blas-lt.js";
import { float, int, nonNull, optional, out, pointer, size, struct } from "../../../bridge/c-types.js";
import { enumeration } from "../../../bridge/enumeration.js";
import { type ApiFunction, api, check } from "../../../hip/define.js";
import { orNull } from "../../../hip/state/handles.js";
import { stream } from "../../../hip/types.js";
import type { MathLibrary } from "../../define.js";
import { checkSupported } from "../../define.js";
import { scalarArgument } from "../../numbers.js";
import { runPlan } from "../../run.js";
import { cublas, hipblas } from "../index.js";
import { anyDataType, handle, planFor, scalarTypeOfProduct } from "../types.js";
import { giveAttribute } from "./descriptor.js";
import { type DescriptorKinds, descriptorKinds } from "./descriptors.js";
import { checkNoIdlePointers, checkShape, type Layout, layerOf, matrixOf, scaledLayer } from "./matmul.js";

const heuristicResult = out(struct({ wavesCount: float }));

function problemParameters({ matmul, layout: { type } }: DescriptorKinds) {
  return { handle, matmul: matmul.type, aLayout: type, bLayout: type, cLayout: type, dLayout: type };
}

function matmulHandler({ matmul, layout: { type: layout } }: DescriptorKinds): ApiFunction {
  const parameters = {
    ...{ handle, matmul: matmul.type, alpha: pointer, a: pointer, aLayout: layout, b: pointer, bLayout: layout },
    ...{ beta: pointer, c: pointer, cLayout: layout, d: pointer, dLayout: layout },
    ...{ algorithm: pointer, workspace: pointer, workspaceBytes: size, stream },
  };
  return api(parameters, (call, { followsHip }) => {
    const [plan, layer] = [planFor(call.stream), layerOf(call, followsHip, call)];
    if (!followsHip) checkNoIdlePointers(call.matmul, layer);
    planLayer(plan, scaledLayer(call.matmul, layer, call.alpha, call.beta));
    runPlan(call.stream, plan);
  });
}

/** C = alpha * op(A) + beta * op(B). An input whose factor is zero needs neither an address nor a layout. */
function transformHandler({ transform, layout: { type: layout } }: DescriptorKinds): ApiFunction {
  const parameters = {
    ...{ handle, transform: transform.type, alpha: pointer, a: pointer, aLayout: orNull(layout) },
    ...{ beta: pointer, b: pointer, bLayout: orNull(layout), c: pointer, cLayout: layout, stream },
  };
  return api(parameters, ({ transform, stream, ...call }) => {
    const [c, mode, scaleType] = [matrixOf(call.c, call.cLayout), transform("POINTER_MODE"), transform("SCALE_TYPE")];
    if (mode !== "HOST" && mode !== "DEVICE") throw unsupported("A transform takes one alpha and one beta");
    const { computed } = typeOf(c);
    if (typeOf(c).real.bytes === 1) throw unsupported("A transform cannot give 8-bit integers");
    checkSupported([computed, computed.real].includes(scaleType.computed), "The scale type does not suit C");
    const term = (factor: Scalar, address: number, layout: Layout | undefined, key: "TRANSA" | "TRANSB") => {
      if (isKnownToBe(factor, 0)) return [factor, noMatrix] as const;
      check(layout !== undefined && address !== 0, "A matrix whose factor may not be zero is null");
      const matrix = matrixOf(address, layout, transform(key));
      checkShape(matrix, c.rows, c.columns, c.count);
      if (typeOf(matrix).computed !== computed) throw unsupported("A transform cannot convert between these types");
      return [factor, matrix] as const;
    };
    const first = term(scalarArgument(call.alpha, scaleType, mode), call.a, call.aLayout, "TRANSA");
    const second = term(scalarArgument(call.beta, scaleType, mode), call.b, call.bLayout, "TRANSB");
    check(c.address !== 0 || isEmpty(c), "The pointer to C is null");
    const plan = planFor(stream);
    planSum(plan, ...first, ...second, c);
    runPlan(stream, plan);
  });
}

/** What the algorithm can do. Each is an int32_t, and the lists of tiles and stages are empty. */
const capabilities = {
  ...{ SPLITK_SUPPORT: [0], REDUCTION_SCHEME_MASK: [0], CTA_SWIZZLING_SUPPORT: [0], CUSTOM_OPTION_MAX: [0] },
  ...{ STRIDED_BATCH_SUPPORT: [1], POINTER_ARRAY_BATCH_SUPPORT: [1], OUT_OF_PLACE_RESULT_SUPPORT: [1] },
  ...{ UPLO_SUPPORT: [0], CUSTOM_MEMORY_ORDER: [0], LD_NEGATIVE: [0], FLOATING_POINT_EMULATION_SUPPORT: [0] },
  ...{ POINTER_MODE_MASK: [0x1f], EPILOGUE_MASK: [0x3ff], TILE_IDS: [], STAGES_IDS: [] },
  ...{ MIN_ALIGNMENT_A_BYTES: [1], MIN_ALIGNMENT_B_BYTES: [1], MIN_ALIGNMENT_C_BYTES: [1], MIN_ALIGNMENT_D_BYTES: [1] },
  // This one has 64 bits, and says that it uses plain multiply-adds.
  NUMERICAL_IMPL_FLAGS: [1, 0],
};

/** The functions by which a program of NVIDIA's can list and tune algorithms itself. */
function algorithmHandlers(kinds: DescriptorKinds): Record<string, ApiFunction> {
  const types = {
    handle,
    compute: anyDataType,
    scale: anyDataType,
    a: anyDataType,
    b: anyDataType,
    c: anyDataType,
    d: anyDataType,
  };
  const algorithm = nonNull(pointer);
  const key = enumeration("CUBLASLT_ALGO_CAP_", Object.keys(capabilities) as (keyof typeof capabilities)[]);
  return {
    ...kinds.algorithm.attributeHandlers("MatmulAlgoConfig"),
    MatmulAlgoGetIds: api(
      { ...types, most: int, ids: out(int), count: out(int) },
      ({ compute, a, b, d, most, ids, count }) => {
        check(most > 0, "No algorithm is asked for");
        scalarTypeOfProduct(compute, a, b, d);
        ids.set(0);
        count.set(1);
      },
    ),
    MatmulAlgoInit: api({ ...types, id: int, algorithm }, ({ compute, a, b, d, id, algorithm }) => {
      scalarTypeOfProduct(compute, a, b, d);
      check(id === 0, "There is no such algorithm");
      kinds.algorithm.initialise(algorithm);
    }),
    MatmulAlgoCheck: api({ ...problemParameters(kinds), algorithm, result: heuristicResult }, (call) => {
      layerOf(call, false);
      call.result.set({ wavesCount: 1 });
    }),
    MatmulAlgoCapGetAttribute: api({ algorithm, key, buffer: pointer, bytes: size, written: optional(size) }, (call) =>
      giveAttribute(new Uint8Array(Int32Array.from(capabilities[call.key]).buffer), call, false),
    ),
  };
}

function lightLibrary(blas: MathLibrary, text: ApiText, soname: string): MathLibrary {
  const library = new Api(text, blas.api);
  const kinds = descriptorKinds(library, blas.prefix);
  const described = {
    MatrixLayout: kinds.layout,
    MatmulDesc: kinds.matmul,
    MatrixTransformDesc: kinds.transform,
    MatmulPreference: kinds.preference,
  };
  const search = {
    ...problemParameters(kinds),
    preference: kinds.preference.type,
    most: int,
    results: heuristicResult,
    count: out(int),
  };
  const handlers: Record<string, ApiFunction> = {
    // A handle of cuBLAS's may be used as one of these.
    Create: blas.handlers.Create!,
    Destroy: blas.handlers.Destroy!,
    ...kinds.layout.lifeHandlers("MatrixLayout", "TYPE", "ROWS", "COLS", "LD"),
    ...kinds.matmul.lifeHandlers("MatmulDesc", "COMPUTE_TYPE", "SCALE_TYPE"),
    ...kinds.transform.lifeHandlers("MatrixTransformDesc", "SCALE_TYPE"),
    ...kinds.preference.lifeHandlers("MatmulPreference"),
    ...Object.assign({}, ...Object.entries(described).map(([name, kind]) => kind.attributeHandlers(name))),
    Matmul: matmulHandler(kinds),
    MatrixTransform: transformHandler(kinds),
    MatmulAlgoGetHeuristic: api(search, (call, { followsHip }) => {
      check(call.most > 0, "No algorithm is asked for");
      call.count.set(0);
      layerOf(call, followsHip);
      call.results.set({ wavesCount: 1 });
      call.count.set(1);
    }),
    ...algorithmHandlers(kinds),
  };
  const { followsHip, statusPrefix, statuses, prefix } = blas;
  return {
    soname,
    api: library,
    includes: [`${prefix}.h`],
    followsHip,
    statusPrefix,
    statuses,
    prefix: `${prefix}Lt`,
    handlers,
  };
}

export const cublasLt = lightLibrary(cublas, cublasLtText, "libcublasLt.so.13");
export const hipblasLt = lightLibrary(hipblas, hipblasLtText, "libhipblaslt.so.0");
