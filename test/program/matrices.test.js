import assert from "node:assert/strict";
import { it } from "node:test";
import { needsCpu, needsGpu } from "../support/devices.js";
import { outputOf } from "./run-support.js";

for (const [device, needs] of Object.entries({ cpu: needsCpu, gpu: needsGpu })) {
  it(`warp matrix products, barriers and pipelines agree with the host [${device}]`, needs, async () => {
    assert.equal(await outputOf(["matrices.cu"], { device }), "half 0\nbytes 0\ntf32 0\ndouble 0\nrelay 0\n");
  });
}
