// The GPU under test, and its peers: C++ that nvcc builds in this run, CuPy and cuda.core.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { listDevices } from "hipts";
import { Contender } from "./contender.js";

const gpu = (await listDevices()).find(({ kind }) => kind !== "cpu");
const succeeds = (command, ...args) => gpu?.kind === "nvidia" && spawnSync(command, args).status === 0;
const built = new Map();

export const absent = () => (gpu ? undefined : "no GPU");
export const hardware = () => gpu.name;

/** The path of what nvcc makes of a file, or undefined when there is no nvcc. */
export function buildWithNvcc(url, ...flags) {
  if (!built.has(url.href) && succeeds("nvcc", "--version")) {
    const folder = mkdtempSync(join(tmpdir(), "hipts-bench-"));
    process.on("exit", () => rmSync(folder, { recursive: true }));
    const output = join(folder, "built");
    execFileSync("nvcc", ["-O3", `-arch=${gpu.architecture}`, "-x", "cu", fileURLToPath(url), "-o", output, ...flags]);
    built.set(url.href, output);
  }
  return built.get(url.href);
}

function startCpp() {
  const program = buildWithNvcc(new URL("../peers/cuda-contender.cu", import.meta.url), "-lcuda");
  return program && new Contender(program, []);
}

function startPython(label, modules) {
  const script = fileURLToPath(new URL("../peers/python-contender.py", import.meta.url));
  return succeeds("python3", "-c", `import ${modules}`) ? new Contender("python3", [script, label]) : undefined;
}

const starters = {
  "C++": startCpp,
  CuPy: () => startPython("CuPy", "cupy"),
  "cuda.core": () => startPython("cuda.core", "cupy, cuda.core"),
};

/** `{ label: contender }`, with undefined for one that is missing. */
export function startPeers(...labels) {
  return Object.fromEntries(labels.map((label) => [label, starters[label]()]));
}
