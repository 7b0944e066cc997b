// Python's packages for CUDA, unmodified, and an extension module, under `hipts exec`.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { folderWith } from "../compiler/support.js";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { commandsIn, projects, toolkitVariables } from "./support.js";

const environment = process.env.HIPTS_TEST_CUDA_PYTHON;
const needsPackages = { skip: needsCpu.skip || (!environment && "no cuda.core (set HIPTS_TEST_CUDA_PYTHON)") };

describe("NVIDIA's Python packages", needsPackages, () => {
  // The environment holds NVIDIA's own NVRTC, which the packages find through this variable.
  const commands = () => commandsIn(join(projects, "python"), { CONDA_PREFIX: environment });
  const python = join(environment ?? "", "bin", "python");

  for (const script of ["bindings.py", "core.py"]) {
    it(`run a kernel from ${script}`, async () => {
      const { tryIn } = await commands();
      assert.deepEqual(await tryIn([python, script]), { status: 0, stdout: "[0.0, 1.5, 3.0, 4.5]\n", stderr: "" });
    });
  }

  it("get a clear refusal where they have NVIDIA's runtime linked in, as CuPy has too", async () => {
    const { tryIn } = await commands();
    const code = "from cuda.bindings import runtime; print(int(runtime.cudaGetDeviceCount()[0]))";
    const { stdout, stderr } = await tryIn([python, "-c", code]);
    assert.equal(stdout, "801\n");
    assert.match(stderr, /^hipts: cuGetExportTable: .* undocumented .* CuPy/);
  });
});

const withPyCuda = process.env.HIPTS_TEST_PYCUDA;
const needsPyCuda = { skip: needsCpu.skip || (!withPyCuda && "no PyCUDA (set HIPTS_TEST_PYCUDA)") };

describe("Python's callers of nvcc", needsPyCuda, () => {
  const python = join(withPyCuda ?? "", "bin", "python");

  it("PyCUDA runs a kernel, and those of its own arrays", async () => {
    const { inside } = await commandsIn(join(projects, "python"), { PYCUDA_DISABLE_CACHE: "1" });
    assert.equal(await inside([python, "with_pycuda.py"]), "[0.0, 1.5, 3.0, 4.5] 18.0\n");
  });

  it("pip builds an extension, which works with no toolkit", async (t) => {
    const folder = folderWith(t);
    cpSync(join(projects, "python", "extension"), folder, { recursive: true });
    const { inside, outside } = await commandsIn(folder);
    await inside([python, ..."-m pip install --no-index --no-build-isolation --target installed .".split(" ")]);
    const code = "import squares; print(squares.sum_below(5))";
    assert.equal(await outside([python, "-c", code], { PYTHONPATH: "installed" }), "30\n");
  });
});

describe("Python under hipts exec", needsCpu, () => {
  it("keeps the user's path and sitecustomize, and loads nothing unasked", needsProgram("python3"), async (t) => {
    const folder = folderWith(t, { "sitecustomize.py": "owner = 'user'" });
    const { outside } = await commandsIn(folder);
    const code = "import sitecustomize; print(sitecustomize.owner, 'libnvrtc' in open('/proc/self/maps').read())";
    const variables = await toolkitVariables({ PYTHONPATH: folder });
    assert.equal(await outside(["python3", "-c", code], variables), "user False\n");
  });
});
