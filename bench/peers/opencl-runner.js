// Runs kernels on an OpenCL runtime, through the same few methods as hipts-runner.js.
import koffi from "koffi";

const allDeviceTypes = 0xffffffff;
const readWriteCopied = 1 | 32;

const prototypes = [
  "int clGetPlatformIDs(uint, void *, void *)",
  "int clGetDeviceIDs(size_t, uint64_t, uint, void *, void *)",
  "size_t clCreateContext(void *, uint, void *, void *, void *, void *)",
  "size_t clCreateCommandQueue(size_t, size_t, uint64_t, void *)",
  "size_t clCreateProgramWithSource(size_t, uint, const char **, void *, void *)",
  "int clBuildProgram(size_t, uint, void *, const char *, void *, void *)",
  "size_t clCreateKernel(size_t, const char *, void *)",
  "size_t clCreateBuffer(size_t, uint64_t, size_t, void *, void *)",
  "int clReleaseMemObject(size_t)",
  "int clSetKernelArg(size_t, uint, size_t, void *)",
  "int clEnqueueNDRangeKernel(size_t, size_t, uint, void *, void *, void *, uint, void *, void *)",
  "int clEnqueueReadBuffer(size_t, size_t, uint, size_t, size_t, void *, uint, void *, void *)",
  "int clFinish(size_t)",
];

/** Each function throws on a failing status or a null object. */
function bind(path) {
  const library = koffi.load(path);
  const entries = prototypes.map((prototype) => {
    const call = library.func(prototype);
    const givesStatus = prototype.startsWith("int");
    const checked = (...args) => {
      const result = call(...args);
      if ((result === 0) !== givesStatus) throw new Error(`${call.info.name} returned ${result}`);
      return result;
    };
    return [call.info.name, checked];
  });
  return Object.fromEntries(entries);
}

const sizes = (values) => BigUint64Array.from(values, BigInt);

export async function openRunner(libraryPath) {
  const cl = bind(libraryPath);
  const [platform, device] = [sizes([0]), sizes([0])];
  cl.clGetPlatformIDs(1, platform, null);
  cl.clGetDeviceIDs(platform[0], allDeviceTypes, 1, device, null);
  const context = cl.clCreateContext(null, 1, device, null, null, null);
  const queue = cl.clCreateCommandQueue(context, device[0], 0, null);

  function prepare(program, { name, grid, block }, args) {
    const kernel = cl.clCreateKernel(program, name, null);
    const buffers = args.map(
      (arg) => ArrayBuffer.isView(arg) && cl.clCreateBuffer(context, readWriteCopied, arg.byteLength, arg, null),
    );
    for (const [index, arg] of args.entries()) {
      const scalar = arg.float === undefined ? Int32Array.of(arg.length ?? arg) : Float32Array.of(arg.float);
      const bytes = buffers[index] ? sizes([buffers[index]]) : scalar;
      cl.clSetKernelArg(kernel, index, bytes.byteLength, bytes);
    }
    const [global, local] = [sizes(grid.map((blocks, axis) => blocks * block[axis])), sizes(block)];
    const dimensions = global[1] > 1n ? 2 : 1;
    const launch = () => cl.clEnqueueNDRangeKernel(queue, kernel, dimensions, null, global, local, 0, null, null);
    const changing = new Int32Array(new ArrayBuffer(4));
    return {
      launch,
      launchWith(value) {
        changing[0] = value;
        cl.clSetKernelArg(kernel, 1, 4, changing);
        launch();
      },
      read(index) {
        const result = args[index].slice();
        cl.clEnqueueReadBuffer(queue, buffers[index], 1, 0, result.byteLength, result, 0, null, null);
        return result;
      },
      dispose() {
        for (const buffer of buffers.filter(Boolean)) cl.clReleaseMemObject(buffer);
      },
    };
  }

  return {
    extension: "cl",
    async compile(source, options = "") {
      const program = cl.clCreateProgramWithSource(context, 1, [source], null, null);
      cl.clBuildProgram(program, 1, device, options, null, null);
      return program;
    },
    prepare,
    finish: () => void cl.clFinish(queue),
  };
}
