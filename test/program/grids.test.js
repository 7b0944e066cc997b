import assert from "node:assert/strict";
import { it } from "node:test";
import { needsCpu } from "../support/devices.js";
import { outputOf } from "./run-support.js";

it("the grids of a launch on two devices form one group, even with one worker", needsCpu, async () => {
  const env = { HIPTS_CPU_DEVICES: "2", HIPTS_CPU_THREADS: "1" };
  assert.equal(await outputOf(["grids.hip"], { env }), "2100 2101 2000 2001 2002 2003 alone\n");
});
