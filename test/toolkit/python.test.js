// NVIDIA's Python packages, unmodified, under `hipts exec`.
import assert from "node:assert/strict";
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

describe("Python under hipts exec", needsCpu, () => {
  it("keeps the user's path and sitecustomize, and loads nothing unasked", needsProgram("python3"), async (t) => {
    const folder = folderWith(t, { "sitecustomize.py": "owner = 'user'" });
    const { outside } = await commandsIn(folder);
    const code = "import sitecustomize; print(sitecustomize.owner, 'libnvrtc' in open('/proc/self/maps').read())";
    const variables = await toolkitVariables({ PYTHONPATH: folder });
    assert.equal(await outside(["python3", "-c", code], variables), "user False\n");
  });
});
