// The small programs that build scripts ask about the GPU. Each describes the CPU device, under its true name.
import { parseArgs } from "node:util";
import type { DeviceProperties } from "../../backends/contract.js";
import { cpuProperties, deviceCount, workerCount } from "../../backends/cpu/properties.js";
import { badCommand, messageOf, unsupported } from "../../base/errors.js";
import { defaultCapability } from "../../compiler/images.js";
import { defaultAmdArchitecture } from "../driver/architectures.js";
import { cudaVersion, hipVersion, nvccBanner } from "../driver/banners.js";
import type { probeNames, ToolkitLayout } from "./layout.js";

export type ProbeName = (typeof probeNames)[number];
/** Gives all that the program prints. */
type Probe = (words: string[], toolkit: ToolkitLayout) => string;

const lines = (texts: readonly string[]): string => texts.map((text) => `${text}\n`).join("");
const amdArchitectures: Probe = () => lines(devices().map(() => defaultAmdArchitecture));

export const probes: Readonly<Record<ProbeName, Probe>> = {
  __nvcc_device_query: () => String(defaultCapability),
  "nvidia-smi": nvidiaSmi,
  ...{ nvlink: innerTool, ptxas: innerTool, fatbinary: innerTool },
  "amdgpu-arch": amdArchitectures,
  "offload-arch": amdArchitectures,
  rocm_agent_enumerator: amdArchitectures,
  rocminfo: () => lines(devices().flatMap(describeAgent)),
  hipconfig,
};

function devices(): DeviceProperties[] {
  return Array.from({ length: deviceCount() }, (_, index) => cpuProperties(index, workerCount(), 32));
}

/** The programs that NVIDIA's nvcc calls. Build systems ask for their versions, and must not find a real one. */
function innerTool(words: string[]): string {
  if (words.includes("--version") || words.includes("-V")) return lines([nvccBanner]);
  throw unsupported("hipts has only this program's --version. Its nvcc compiles and links device code itself");
}

function titleOf({ name }: DeviceProperties): string {
  return `${name.replaceAll(",", "")} (hipts CPU device)`;
}

function describeAgent(device: DeviceProperties, index: number): string[] {
  const facts = {
    Name: defaultAmdArchitecture,
    "Marketing Name": titleOf(device),
    "Device Type": "GPU",
    "Compute Unit": device.multiprocessors,
    "Wavefront Size": device.warpSize,
    "Workgroup Max Size": device.maxThreadsPerBlock,
  };
  return [`Agent ${index + 1}`, ...Object.entries(facts).map(([name, value]) => `  ${`${name}:`.padEnd(25)}${value}`)];
}

/** The fields of `--query-gpu`. As with NVIDIA's program, what a device cannot tell is "[N/A]". */
function fieldsOf(device: DeviceProperties, index: number): Record<string, string | number> {
  return {
    ...{ index, count: deviceCount(), name: titleOf(device), gpu_name: titleOf(device), compute_mode: "Default" },
    compute_cap: (defaultCapability / 10).toFixed(1),
    "memory.total": Math.floor(device.totalMemory / 2 ** 20),
  };
}

function nvidiaSmi(words: string[]): string {
  const { values } = readOptions("nvidia-smi", () =>
    parseArgs({
      args: words,
      options: {
        "list-gpus": { type: "boolean", short: "L" },
        "query-gpu": { type: "string" },
        format: { type: "string" },
        id: { type: "string", short: "i" },
      },
    }),
  );
  const chosen = [...devices().entries()].filter(([index]) => values.id?.split(",").includes(String(index)) ?? true);
  if (chosen.length === 0) throw badCommand(`There is no device ${values.id}`);
  const query = values["query-gpu"]?.split(/\s*,\s*/);
  if (!query) {
    const list = chosen.map(([index, device]) => `GPU ${index}: ${titleOf(device)}`);
    return lines(
      values["list-gpus"] ? list : [`hipts stands in for NVIDIA's driver.  CUDA Version: ${cudaVersion}`, ...list],
    );
  }
  const format = values.format?.split(",") ?? [];
  const unitOf = (field: string): string => (field.startsWith("memory.") ? "MiB" : "");
  const header = query.map((field) => (unitOf(field) ? `${field} [${unitOf(field)}]` : field));
  const rows = chosen.map(([index, device]) =>
    query.map((field) => {
      const value = fieldsOf(device, index)[field];
      return value === undefined ? "[N/A]" : `${value} ${format.includes("nounits") ? "" : unitOf(field)}`.trimEnd();
    }),
  );
  return lines([...(format.includes("noheader") ? [] : [header]), ...rows].map((cells) => cells.join(", ")));
}

function readOptions<Result>(program: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw unsupported(`hipts's ${program} has only -L, --query-gpu, --format and -i. ${messageOf(cause)}`);
  }
}

/** As with AMD's, one answer is printed with no line break after it. */
function hipconfig(words: string[], { root, llvmBin, include }: ToolkitLayout): string {
  const answers: readonly (readonly [options: string, answer: string])[] = [
    ["--version -v", `${hipVersion}-0`],
    ["--path -p", root],
    ["--rocmpath -R", root],
    ["--hipclangpath -l", llvmBin],
    ["--platform -P", "amd"],
    ["--compiler -c", "clang"],
    ["--runtime -r", "rocclr"],
    ["--cpp_config -C", ` -D__HIP_PLATFORM_AMD__=1 -I${include}`],
  ];
  const asked = words.filter((word) => !/^(-n|--newline|-f|--full|--check)$/.test(word));
  if (asked.length === 0)
    return lines(answers.map(([options, answer]) => `${options.split(" ")[0]?.slice(2)}: ${answer}`));
  const answerTo = (word: string): string => {
    const answer = answers.find(([options]) => options.split(" ").includes(word))?.[1];
    if (answer === undefined) throw badCommand(`The option ${word} is not known`);
    return answer;
  };
  return asked.map(answerTo).join("\n") + (asked.length < words.length ? "\n" : "");
}
