// Runs kernels on a hipts device, through the same few methods as opencl-runner.js.
import { openDevice } from "hipts";

export async function openRunner(id, options) {
  const device = await openDevice(id, options);

  const upload = (args) => Promise.all(args.map((arg) => (ArrayBuffer.isView(arg) ? device.upload(arg) : arg)));

  async function prepare(module, { name, grid, block }, args) {
    const kernel = module.kernel(name);
    const values = (await upload(args)).map((value) => value.float ?? value);
    const shape = { grid, block };
    return {
      info: kernel.info,
      launch: () => kernel.launch(shape, ...values),
      /** For a kernel that takes a buffer and an integer. */
      launchWith: (value) => kernel.launch(shape, values[0], value),
      read: (index) => values[index].read(),
      dispose() {
        for (const value of values) value.dispose?.();
      },
    };
  }

  return {
    device,
    extension: "hip",
    compile: (source) => device.compile(source),
    upload,
    prepare,
    finish: () => device.synchronize(),
  };
}
