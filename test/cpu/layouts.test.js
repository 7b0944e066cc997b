// The offsets and numbers that TypeScript shares with the workers' C, checked by the C compiler.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { findingKinds, mostFindings, objectKinds, wordsPerFinding } from "#internal/backends/cpu/check/native.js";
import { packetLayout, ringPackets } from "#internal/backends/cpu/packets.js";
import { accessFlags, alignmentBits } from "#internal/simt/check/marks.js";
import * as abi from "#internal/simt/lower/common/abi.js";
import { clang, needsClang } from "../gpu/native.js";

const inCapitals = (name) => name.replace(/[A-Z]/g, "_$&").toUpperCase();
const numbered = (names, first = 0) => Object.fromEntries(names.map((name, index) => [name, first + index]));

/** `inC` has the members or constants whose names in C do not follow from TypeScript's. */
const offsets = (struct, fields, inC = {}) =>
  Object.entries(fields).map(([name, offset]) => `offsetof(${struct}, ${inC[name] ?? name}) == ${offset}`);
const constants = (values, spell = inCapitals, inC = {}) =>
  Object.entries(values).map(([name, value]) => `${inC[name] ?? spell(name)} == ${value}`);

function check(conditions) {
  const source = conditions.map((condition) => `_Static_assert(${condition}, "${condition}");`).join("\n");
  const header = fileURLToPath(new URL("../../native/check/check.h", import.meta.url));
  const args = ["-std=gnu11", "-D_GNU_SOURCE", "-fsyntax-only", "-include", header, "-x", "c", "-"];
  execFileSync(clang, args, { input: source, stdio: "pipe" });
}

describe("what TypeScript and C share", needsClang, () => {
  it("a wrong offset is noticed", () =>
    assert.throws(() => check(offsets("HiptsBlock", { index: 4 })), /index\) == 4/));

  it("the contract with generated kernels", () => {
    const { stop, trap } = abi.serviceField;
    check([
      ...offsets("HiptsLaunch", abi.launchField),
      ...offsets("HiptsBlock", abi.blockField),
      ...offsets("HiptsThread", abi.threadField),
      ...offsets("HiptsLaneServices", { stop, trap }),
      ...offsets("HiptsBlockServices", abi.blockServiceField),
      `sizeof(HiptsWait) == ${abi.waitType.size}`,
      ...constants(abi.threadStop, (name) => `HIPTS_${inCapitals(name)}`),
      ...constants(abi.siteKind, (name) => `HIPTS_${inCapitals(name)}_SITE`),
      ...constants(abi.blockStatus, (name) => `HIPTS_BLOCK_${inCapitals(name)}`, {
        atBarrier: "HIPTS_WARP_AT_BARRIER",
      }),
    ]);
  });

  it("packets", () => {
    const { packetBytes, kinds, header, launch, transfer, wait, failureCauses } = packetLayout;
    check([
      `sizeof(Packet) == ${packetBytes} && RING_PACKETS == ${ringPackets}`,
      `offsetof(Queue, completed) == ${ringPackets * packetBytes}`,
      ...constants(kinds),
      ...constants(numbered(failureCauses, 1), inCapitals, {
        address: "BAD_ADDRESS",
        stack: "STACK_OVERFLOW",
        memory: "NO_MEMORY",
        misaligned: "MISALIGNED_ADDRESS",
      }),
      ...offsets("Packet", { ...header, ...transfer, ...wait }, { queue: "awaited" }),
      ...offsets("Packet", launch, {
        grid: "launch.gridSize",
        block: "launch.blockSize",
        shared: "launch.dynamicSharedBytes",
        tag: "launch.callerTag",
        args: "launch.arguments",
        globals: "launch.globals",
        cooperative: "isCooperative",
      }),
    ]);
  });

  it("the checker's marks and findings", () => {
    check([
      `ALIGNMENT_BITS == ${alignmentBits} && MOST_FINDINGS == ${mostFindings}`,
      `sizeof(Finding) == ${8 * wordsPerFinding}`,
      ...constants(accessFlags),
      ...constants(numbered(findingKinds)),
      ...constants(numbered(objectKinds), inCapitals, { host: "PINNED" }),
    ]);
  });
});
