// The kernel that gives the other nodes of its graph their arguments and grids, on the device.
//
// Its one parameter is a sheet: an entry for each node, then the arguments that the entries point to. Changing that
// parameter is one call into the driver for a whole batch. It is written in PTX so that it needs no compiler.
import type { OpaqueType, Signature } from "../../codeobject/signature.js";
import type { Context } from "./context.js";
import { GpuKernel } from "./module.js";

/**
 * Where an entry's fields are. The node's handle on the device has 64 bits. Its arguments' offset in the sheet, their
 * size, and each of the grid's three sizes have 32. A grid of no blocks leaves the node's as it is.
 */
export const entryFields = { node: 0, offset: 8, bytes: 12, grid: 16 } as const;
export const entryBytes = 32;

/** The driver's time grows with a parameter's declared size, so there is a kernel for each of these. */
const sheetSizes = [1024, 2048, 4096, 8192, 16_384];

const symbolFor = (sheetBytes: number): string => `__hipts_set_arguments_${sheetBytes}`;

/** One thread for each entry. It traps if the driver refuses, as a node would otherwise run with old arguments. */
const kernelFor = (sheetBytes: number): string => `
.visible .entry ${symbolFor(sheetBytes)}(.param .align 16 .b8 sheet[${sheetBytes}]) {
  .reg .b32 %index, %status, %x, %y, %z;
  .reg .b64 %sheet, %entry, %node, %offset, %bytes, %arguments;
  .reg .pred %isEmpty, %hasFailed;
  mov.u32 %index, %tid.x;
  mov.b64 %sheet, sheet;
  mad.wide.u32 %entry, %index, ${entryBytes}, %sheet;
  ld.param.u64 %node, [%entry + ${entryFields.node}];
  ld.param.u32 %offset, [%entry + ${entryFields.offset}];
  ld.param.u32 %bytes, [%entry + ${entryFields.bytes}];
  ld.param.u32 %x, [%entry + ${entryFields.grid}];
  ld.param.u32 %y, [%entry + ${entryFields.grid + 4}];
  ld.param.u32 %z, [%entry + ${entryFields.grid + 8}];
  setp.eq.u32 %isEmpty, %x, 0;
  @%isEmpty bra SET_ARGUMENTS;
  {
    .param .b64 node;
    .param .align 4 .b8 grid[12];
    .param .b32 status;
    st.param.b64 [node], %node;
    st.param.b32 [grid], %x;
    st.param.b32 [grid + 4], %y;
    st.param.b32 [grid + 8], %z;
    call (status), cudaGraphKernelNodeSetGridDim, (node, grid);
    ld.param.b32 %status, [status];
  }
  setp.ne.u32 %hasFailed, %status, 0;
  @%hasFailed trap;
SET_ARGUMENTS:
  setp.eq.u64 %isEmpty, %bytes, 0;
  @%isEmpty ret;
  add.u64 %arguments, %sheet, %offset;
  cvta.param.u64 %arguments, %arguments;
  {
    .param .b64 node, offset, value, size;
    .param .b32 status;
    st.param.b64 [node], %node;
    st.param.b64 [offset], 0;
    st.param.b64 [value], %arguments;
    st.param.b64 [size], %bytes;
    call (status), cudaGraphKernelNodeSetParam, (node, offset, value, size);
    ld.param.b32 %status, [status];
  }
  setp.ne.u32 %hasFailed, %status, 0;
  @%hasFailed trap;
  ret;
}`;

/** A driver from before CUDA 12.4, which has no such functions, does not know this version either. */
export const setterSource = `
.version 8.4
.target sm_70
.address_size 64
.extern .func (.param .b32 status) cudaGraphKernelNodeSetParam(
  .param .b64 node, .param .b64 offset, .param .b64 value, .param .b64 size);
.extern .func (.param .b32 status) cudaGraphKernelNodeSetGridDim(.param .b64 node, .param .align 4 .b8 grid[12]);
${sheetSizes.map(kernelFor).join("\n")}
`;

/** The kernels by rising size of sheet, or none where the driver cannot do this. It may block. */
export function loadArgumentSetters(context: Context, maxSharedBytesPerBlock: number): GpuKernel[] {
  if (context.table.deviceUpdatableNode === undefined) return [];
  let module: number;
  try {
    module = context.loadForGood(Buffer.from(`${setterSource}\0`));
  } catch {
    return [];
  }
  const facts = { maxSharedBytesPerBlock, scalarRegisters: undefined };
  return sheetSizes.map((size) => new GpuKernel(context, module, signatureFor(size), facts));
}

function signatureFor(size: number): Signature {
  const type: OpaqueType = { kind: "opaque", name: "Sheet", size, alignment: 16 };
  const symbol = symbolFor(size);
  return { name: symbol, symbol, parameters: [{ name: "sheet", offset: 0, type }], argumentBytes: size };
}
