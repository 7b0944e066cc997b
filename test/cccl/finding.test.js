// Which CCCL is used. The installations here have only the headers that give a version.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { searchCccl } from "#internal/compiler/toolchains/cccl.js";
import { hipts } from "../cli/support.js";
import { folderWith, setEnvironment, writeFiles } from "../compiler/support.js";
import { outputOf, refusalOf } from "../program/run-support.js";
import { needsCpu } from "../support/devices.js";

function installation(folder, version) {
  return { [`${folder}/thrust/version.h`]: `#define THRUST_VERSION ${version}\n`, [`${folder}/cub/version.cuh`]: "" };
}

const printsVersion = `#include <cstdio>
#include <thrust/version.h>
#if __has_include(<neighbour.h>)
#error "A header that only lies beside CCCL is in sight"
#endif
int main() { printf("%d", THRUST_VERSION); }`;

describe("finding CCCL", () => {
  it("takes the setting, then conda's, then a toolkit's, and passes over one that cannot serve", (t) => {
    const folder = folderWith(t, {
      ...installation("chosen", 200802),
      ...installation("conda/include/cccl", 300200),
      ...installation("cuda/targets/x86_64-linux/include", 200301),
      ...installation("old/include", 101500),
    });
    const at = (name) => join(folder, name);
    setEnvironment(t, { HIPTS_CCCL: at("chosen"), CONDA_PREFIX: at("conda"), CUDA_HOME: at("cuda") });
    assert.equal(searchCccl().found.version, "2.8.2");
    process.env.HIPTS_CCCL = "";
    assert.equal(searchCccl().found.version, "3.2.0");
    process.env.CONDA_PREFIX = at("old");
    const { found, rejected } = searchCccl();
    assert.equal(found.version, "2.3.1");
    assert.deepEqual(rejected, [`${at("old/include")} has Thrust 1.15.0, which is too old`]);
  });

  it("prefers a project's own copy, notices a change, and hides the headers beside it", needsCpu, async (t) => {
    const files = { "main.cu": printsVersion, "env/include/neighbour.h": "", "own/README": "" };
    const cwd = folderWith(t, { ...files, ...installation("env/include", 300001) });
    const output = () => outputOf(["-Iown", "main.cu"], { cwd, env: { HIPTS_CCCL: join(cwd, "env") } });
    assert.equal(await output(), "300001");
    writeFiles(cwd, installation("env/include", 300002));
    assert.equal(await output(), "300002");
    writeFiles(cwd, installation("own", 200000));
    assert.equal(await output(), "200000");
  });

  it("says how to install it, and which version lacks a header", needsCpu, async (t) => {
    const cwd = folderWith(t, { "main.cu": "#include <cub/cub.cuh>\n", ...installation("partial", 300001) });
    const nowhere = { cwd, env: { HIPTS_CCCL: join(cwd, "nowhere") } };
    assert.match(await refusalOf(["main.cu"], nowhere), /HIPTS_CCCL is .*nowhere.*\nTo install it: conda install/);
    const { checks } = JSON.parse((await hipts(["doctor", "--json"], nowhere)).stdout);
    assert.match(checks.find(({ name }) => name === "CCCL").install, /apt-get install libthrust-dev/);

    writeFiles(cwd, { "main.cu": "#include <cuda/not_yet>\n" });
    const refusal = await refusalOf(["main.cu"], { cwd, env: { HIPTS_CCCL: join(cwd, "partial") } });
    assert.match(refusal, /main.cu:1:10: 'cuda\/not_yet' file not found. CCCL .* is version 3.0.1 here/);
  });
});
