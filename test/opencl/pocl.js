// Runs OpenCL kernels on PoCL, the reference for hipts's own results. It has a process to itself: this file, forked.
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openRunner } from "../../bench/peers/opencl-runner.js";
import { needs } from "../support/compilers.js";

const prefix = process.env.HIPTS_BENCH_POCL;
export const needsPocl = needs("PoCL", prefix);

/** A launch is `{ name, grid, block, args }`, as in the benchmark. Resolves with each one's arguments afterwards. */
export async function runOnPocl(source, launches) {
  const paths = { OCL_ICD_VENDORS: join(prefix, "etc/OpenCL/vendors"), LD_LIBRARY_PATH: join(prefix, "lib") };
  const child = fork(fileURLToPath(import.meta.url), { env: { ...process.env, ...paths }, serialization: "advanced" });
  child.send({ source, launches });
  const [results] = await Promise.race([once(child, "message"), once(child, "close")]);
  if (!Array.isArray(results)) throw new Error(`PoCL ended with status ${results}`);
  child.disconnect();
  return results;
}

/** The same on a hipts device. */
export async function runOnDevice(device, source, launches) {
  const module = await device.compile(source, { language: "opencl" });
  const run = async ({ name, grid, block, args }) => {
    const values = await Promise.all(
      args.map((arg) => (ArrayBuffer.isView(arg) ? device.upload(arg) : (arg.float ?? arg))),
    );
    module.kernel(name).launch({ grid, block }, ...values);
    return Promise.all(values.map((value) => value.read?.()));
  };
  const paths = launches.map(({ name }) => module.kernel(name).info.path);
  return { results: await Promise.all(launches.map(run)), paths };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.on("message", async ({ source, launches }) => {
    const runner = await openRunner(join(prefix, "lib/libOpenCL.so.1"));
    const program = await runner.compile(source);
    const run = (launch) => {
      const prepared = runner.prepare(program, launch, launch.args);
      prepared.launch();
      return launch.args.map((arg, index) => (ArrayBuffer.isView(arg) ? prepared.read(index) : undefined));
    };
    process.send(launches.map(run));
  });
}
