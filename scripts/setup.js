// Installs whatever is missing, and builds: for using hipts, with --tests for testing it, with --ci for linting too.
import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { localTools } from "./local-tools.js";

const { values: wanted } = parseArgs({ options: { tests: { type: "boolean" }, ci: { type: "boolean" } } });
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// Debian's packages.
const clangPackages = (major) => [`clang-${major}`, `llvm-${major}`];
const ccclPackages = ["libthrust-dev", "libcub-dev", "libcu++-dev"];
const buildSystems = ["make", "cmake", "ninja-build", "meson", "ccache"];
const testPackages = [...clangPackages(19), "clang-tools-19", "lld-19", "g++", "gdb", "git", ...buildSystems];
testPackages.push("liblapack3", "openmpi-bin", "mpich", "ocl-icd-opencl-dev", "clinfo", "lcov");
const ciPackages = [...clangPackages(22), "clang-tools-22", "clang-format-19"];

function run(command, ...args) {
  console.error(`> ${command} ${args.join(" ")}`);
  return spawnSync(command, args, { stdio: "inherit" }).status === 0;
}

function isInstalled(program) {
  return spawnSync(program, ["--version"], { stdio: "ignore" }).error === undefined;
}

/** Only CI needs everything. Elsewhere a test skips what it cannot run, and a GPU needs no clang. */
function goWithout(what, why) {
  console.error(`Cannot install ${what}: ${why}.`);
  if (wanted.ci) process.exit(1);
}

function hasPackage(name) {
  return /^Status: install ok installed$/m.test(spawnSync("dpkg-query", ["--status", name]).stdout ?? "");
}

function installFromDebian(packages) {
  const missing = [...new Set(packages)].filter((name) => !hasPackage(name));
  if (missing.length === 0) return;
  if (!isInstalled("apt-get")) return goWithout(missing.join(", "), "this system has no apt-get");
  const aptGet = [
    ...(process.getuid() === 0 ? [] : ["sudo"]),
    "env",
    "DEBIAN_FRONTEND=noninteractive",
    "apt-get",
    "-qq",
  ];
  run(...aptGet, "update");
  if (!run(...aptGet, "install", "-y", "--no-install-recommends", ...missing)) {
    goWithout(missing.join(", "), "apt-get failed");
  }
}

function installFromConda({ name, prefix, packages }) {
  if (existsSync(prefix)) return;
  if (!isInstalled("micromamba")) return goWithout(name, "that needs micromamba");
  const channel = ["--override-channels", "--channel", "conda-forge"];
  if (run("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, ...channel, ...packages)) return;
  rmSync(prefix, { recursive: true, force: true });
  goWithout(name, "micromamba failed");
}

if (!run("npm", "run", "--silent", "prepare")) process.exit(1);

const { searchClang } = await import("#internal/compiler/toolchains/clang.js");
const { searchCccl } = await import("#internal/compiler/toolchains/cccl.js");
const isTesting = wanted.tests || wanted.ci;
const clang = (await searchClang()).found;
// Debian takes one version of OpenMP's library at a time: that of the clang which the tests will use.
const openMp = `libomp-${wanted.ci ? 22 : (clang?.major ?? 19)}-dev`;
installFromDebian([
  ...(clang ? [] : clangPackages(19)),
  ...(isTesting || !searchCccl().found ? ccclPackages : []),
  ...(isTesting ? [...testPackages, openMp] : []),
  ...(wanted.ci ? ciPackages : []),
]);
localTools.filter(({ isOnlyForCi }) => (isOnlyForCi ? wanted.ci : isTesting)).forEach(installFromConda);
