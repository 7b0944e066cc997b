// `hipts exec`, `hipts env`, and the toolkit's folder.
import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { execute, hipts } from "../cli/support.js";
import { folderWith, packageRoot, runScript } from "../compiler/support.js";
import { build, cudaInclude, needsCudaHeaders } from "../gpu/native.js";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { commandsIn, projects, toolkitVariables } from "./support.js";

const command = [process.execPath, join(packageRoot, "dist/hipts.cjs")];

describe("hipts exec", needsCpu, () => {
  it("gives a command its arguments and the toolkit, and ends as it does", async () => {
    const script = 'echo "$1 $HIPTS_CHECK"; test "$(command -v nvcc)" = "$CUDA_HOME/bin/nvcc" && exit 7';
    const ran = await hipts(["exec", "--check", "sh", "-c", script, "sh", "--help"]);
    assert.deepEqual(ran, { status: 7, stdout: "--help 1\n", stderr: "" });
    assert.equal((await hipts(["exec", "sh", "-c", "kill $$"])).status, 143);
    const absent = await hipts(["exec", "no-such-command"]);
    assert.deepEqual(
      [absent.status, absent.stderr],
      [127, "hipts: Cannot run no-such-command: there is no such command\n"],
    );
  });

  it("prints the same variables for a shell and for GitHub, and setting them twice changes nothing", async (t) => {
    const env = await toolkitVariables({ LD_LIBRARY_PATH: "/it's here", CUDA_HOME: "/vendor" });
    assert.deepEqual(await toolkitVariables(env), env);
    const file = join(folderWith(t, { variables: "" }), "variables");
    const script = '"$@" env >> "$GITHUB_ENV"; eval "$("$@" env)"; printenv LD_LIBRARY_PATH';
    const { stdout } = await execute("sh", ["-c", script, "sh", ...command], {
      env: { LD_LIBRARY_PATH: "/it's here", GITHUB_ENV: file },
    });
    assert.equal(stdout, `${env.LD_LIBRARY_PATH}\n`);
    assert.ok(readFileSync(file, "utf8").includes(`\nLD_LIBRARY_PATH=${env.LD_LIBRARY_PATH}\n`));
  });

  it(
    "refreshes a toolkit in parallel, and runs a program whose own toolkit is gone",
    needsProgram("g++"),
    async (t) => {
      const folder = folderWith(t);
      const cache = { HIPTS_CACHE_DIR: join(folder, "other machine") };
      const other = await toolkitVariables(cache);
      const { inside, outside } = await commandsIn(folder);
      await inside(["nvcc", "-c", ...["whole.cu", "main.cpp"].map((name) => join(projects, "sources", name))]);
      await outside("nvcc whole.o main.o", other);
      assert.equal(await outside("./a.out"), "3 42\n");

      writeFileSync(join(other.CUDA_HOME, ".hipts-toolkit"), "an older version");
      writeFileSync(join(other.CUDA_HOME, "bin/nvcc"), "#!/bin/sh\nexit 1");
      assert.deepEqual(await Promise.all([toolkitVariables(cache), toolkitVariables(cache)]), [other, other]);
      assert.match(await outside("nvcc --version", other), /release 13\.0/);

      rmSync(cache.HIPTS_CACHE_DIR, { recursive: true });
      const stranded = await execute(join(folder, "a.out"), []);
      assert.deepEqual([stranded.status, /Run it under `hipts exec`/.test(stranded.stderr)], [127, true]);
      assert.equal(await inside("./a.out"), "3 42\n");
    },
  );

  it("has the probes that build scripts call", async (t) => {
    const { inside, tryIn } = await commandsIn(folderWith(t), { HIPTS_CPU_DEVICES: "2" });
    assert.equal(await inside("__nvcc_device_query"), "80");
    assert.match(await inside("nvidia-smi -L"), /^GPU 0: .*hipts CPU device.*\nGPU 1: /);
    const query = "nvidia-smi --query-gpu=index,compute_cap,power.draw --format=csv,noheader -i 1";
    assert.equal(await inside(query), "1, 8.0, [N/A]\n");
    assert.match((await tryIn("nvidia-smi --gpu-reset")).stderr, /has only -L/);
    assert.equal(await inside("amdgpu-arch"), "gfx1100\ngfx1100\n");
    assert.match(await inside("rocminfo"), /Name: +gfx1100\n +Marketing Name: .*hipts CPU device/);
    assert.equal(await inside("hipconfig --platform"), "amd");
    assert.match(await inside("hipcc --version"), /^HIP version: 6\.3.*\n.*clang version/);
  });
});

describe("hipts under its own exec", needsCpu, () => {
  it("finds the vendors' compilers, and runs them without the toolkit", async (t) => {
    const vendor = folderWith(t, {
      "bin/nvcc": "",
      "bin/hipcc": "",
      "lib/libnvrtc.so.13": "",
      "lib/libhiprtc.so.6": "",
    });
    const outer = { CUDA_HOME: vendor, ROCM_PATH: vendor, LD_LIBRARY_PATH: "/kept", HIPTS_NVRTC: "" };
    const found = await runScript(
      `import { toolEnvironment } from "#internal/compiler/run-tool.js";
      import { searchHiprtc, searchNvrtc } from "#internal/compiler/toolchains/rtc.js";
      import { parseBuildFlags } from "#internal/toolkit/build/flags.js";
      import { vendorCompiler } from "#internal/toolkit/vendor/compilers.js";
      const compilers = ["nvidia", "amd"].map((kind) => vendorCompiler({ kind }, parseBuildFlags(["a.cu"])).path);
      console.log(JSON.stringify([[...compilers, searchNvrtc().found, searchHiprtc().found], toolEnvironment()]));`,
      await toolkitVariables(outer),
    );
    const [paths, environment] = JSON.parse(found);
    const names = ["bin/nvcc", "bin/hipcc", "lib/libnvrtc.so.13", "lib/libhiprtc.so.6"];
    assert.deepEqual(
      paths,
      names.map((name) => join(vendor, name)),
    );
    assert.deepEqual(environment, { ...process.env, ...outer });
  });

  it("lists a GPU only if its driver is there", needsCudaHeaders, async (t) => {
    const source = readFileSync(new URL("../gpu/simulated-driver.cpp", import.meta.url));
    const driver = build("libsimulated.so", source, ["-shared", "-fPIC", "-I", cudaInclude]);
    const folder = folderWith(t);
    symlinkSync(driver, join(folder, "libcuda.so.1"));
    const devices = async (words, env) => {
      const { stdout } = await hipts([...words, "info", "--json"], { env });
      return stdout.match(/"(id|name)": ".*"/g);
    };
    const withDriver = await devices(["exec", ...command], { LD_LIBRARY_PATH: folder });
    assert.ok(withDriver.includes('"id": "nvidia:0"'));
    assert.deepEqual(withDriver, await devices([], { LD_LIBRARY_PATH: folder }));
    assert.deepEqual(await devices(["exec", ...command], {}), await devices([], {}));
  });
});
