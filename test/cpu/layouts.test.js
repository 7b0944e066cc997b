// The offsets and numbers that TypeScript shares with the C in native/ and the C++ in include/, checked by the compiler.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { packetLayout, ringPackets } from "#internal/backends/cpu/packets.js";
import { descriptorLayout } from "#internal/backends/cpu/textures.js";
import * as shared from "#internal/capi/bridge/layout.js";
import { registeredSymbol, symbolFieldTypes } from "#internal/capi/hip/state/registry.js";
import { mostChains } from "#internal/checker/causality.js";
import { findingKinds, mostFindings, objectKinds, raceTraits, wordsPerFinding } from "#internal/checker/shadow.js";
import { createCpuCompiler } from "#internal/compiler/clang/index.js";
import * as protocol from "#internal/hostcall/protocol.js";
import { accessFlags, alignmentBits, syncPointFieldBits } from "#internal/simt/check/marks.js";
import * as abi from "#internal/simt/lower/common/abi.js";
import { fragmentSlots, slotBytes } from "#internal/simt/lower/common/matrix-products.js";
import { clang, needsClang } from "../gpu/native.js";
import { requestFor } from "../support/compilers.js";

const inCapitals = (name) => name.replace(/[A-Z]/g, "_$&").toUpperCase();
const numbered = (names, first = 0) => Object.fromEntries(names.map((name, index) => [name, first + index]));

/** `inC` has the members or constants whose names in C do not follow from TypeScript's. */
const offsets = (struct, fields, inC = {}) =>
  Object.entries(fields).map(([name, offset]) => `offsetof(${struct}, ${inC[name] ?? name}) == ${offset}`);
const constants = (values, spell = inCapitals, inC = {}) =>
  Object.entries(values).map(([name, value]) => `${inC[name] ?? spell(name)} == ${value}`);

function check(conditions, file = "check/check.h") {
  const source = conditions.map((condition) => `_Static_assert(${condition}, "${condition}");`).join("\n");
  const header = fileURLToPath(new URL(`../../native/${file}`, import.meta.url));
  const args = ["-std=gnu11", "-D_GNU_SOURCE", "-DHIPTS_CHECK", "-fsyntax-only", "-include", header, "-x", "c", "-"];
  execFileSync(clang, args, { input: source, stdio: "pipe" });
}

async function checkOnDevice(namespace, conditions) {
  const assertions = conditions.map(
    (condition) => `static_assert(${condition.replace("offsetof", "__builtin_offsetof")});`,
  );
  const text = `namespace ${namespace} {\n${assertions.join("\n")}\n}`;
  await createCpuCompiler({ warpSize: 32, laneByLane: false }).compile(requestFor(text));
}

describe("what TypeScript and C share", needsClang, () => {
  it("a wrong offset is noticed", () =>
    assert.throws(() => check(offsets("HiptsBlock", { index: 4 })), /index\) == 4/));

  it("the contract with generated kernels", () => {
    const { stop, trap } = abi.serviceField;
    const { checkWarpEvent, checkWarpAccess, ...blockServices } = abi.blockServiceField;
    check([
      ...offsets("HiptsLaunch", abi.launchField),
      ...offsets("HiptsBlock", abi.blockField),
      ...offsets("HiptsThread", abi.threadField),
      ...offsets("HiptsLaneServices", { stop, trap }),
      ...offsets("HiptsBlockServices", blockServices),
      // The checker's own services follow that struct.
      `sizeof(HiptsBlockServices) == ${checkWarpEvent} && ${checkWarpEvent} + sizeof(void*) == ${checkWarpAccess}`,
      `sizeof(HiptsFragments) == ${fragmentSlots * slotBytes}`,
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

  it("a program and its server", () => {
    const { slotBytes, slotsOffset, slotCount, heapOffset, sharedBytes, jobBytes, inbox } = shared;
    const symbolFields = Object.keys(symbolFieldTypes).map((name, index) => [name, 8 * index]);
    const conditions = [
      ...constants({ slotBytes, slotsOffset, slotCount, heapOffset, sharedBytes, jobBytes }),
      `sizeof(Shared) <= ${inbox.offset} && ${inbox.offset + inbox.bytes} <= SLOTS_OFFSET`,
      ...offsets("Shared", shared.headerFields),
      ...offsets("Call", shared.callFields),
      ...offsets("Slot", { call: 0, ...shared.slotFields }),
      ...offsets("Job", shared.jobFields),
      ...constants(shared.jobKinds, (name) => `${inCapitals(name)}_JOB`),
      ...constants(numbered(shared.ownFunctions)),
      ...offsets("Symbol", Object.fromEntries(symbolFields)),
      `sizeof(Symbol) == ${registeredSymbol.size}`,
    ];
    check(conditions, "library/registry.c");
  });

  it("a texture's descriptor", async () => {
    const { headerFields, headerBytes, levelFields, levelBytes, addressModes, stepsPerLevel } = descriptorLayout;
    const header = Object.fromEntries(
      headerFields.map((name, index) => [name, 4 * (name === "border" ? index + 2 : index)]),
    );
    await checkOnDevice("__hipts::texture", [
      ...offsets("Descriptor", { ...header, levels: headerBytes }),
      ...offsets("Level", levelFields),
      `sizeof(Level) == ${levelBytes} && fullWeight == ${stepsPerLevel}`,
      ...constants(numbered(addressModes), (name) => `int(AddressMode::${name})`),
    ]);
  });

  it("the hostcall channel", async () => {
    const { tagCount, slotsPerBell, headerWords, shortRows, maxMessageBytes, unwaitedBit, channelPointers } = protocol;
    const { payloadWords } = protocol.channelLayout(1, 32);
    const fields = [...channelPointers, "slotCount"].map((name, index) => [name, 8 * index]);
    await checkOnDevice("__hipts", [
      ...offsets("Channel", { ...Object.fromEntries(fields), firstCaller: 8 * channelPointers.length + 4 }),
      ...constants(
        { tagCount, slotsPerBell, headerWords, shortRows, maxMessageBytes, unwaitedBit, payloadWords },
        String,
      ),
      ...constants(protocol.builtInServices, (name) => `${name}Service`),
      ...constants(protocol.packetKinds, (name) => `${name}Packet`, { more: "morePackets", nextReply: "nextReply" }),
    ]);
    await assert.rejects(checkOnDevice("__hipts", ["tagCount == 1"]), /static assertion/);
  });

  it("the checker's marks and findings", () => {
    check([
      `ALIGNMENT_BITS == ${alignmentBits} && MOST_FINDINGS == ${mostFindings}`,
      `sizeof(Finding) == ${8 * wordsPerFinding}`,
      `MOST_CHAINS == ${mostChains} && SYNC_POINT_FIELD_BITS == ${syncPointFieldBits}`,
      ...constants(accessFlags),
      ...constants(raceTraits),
      ...constants(numbered(findingKinds)),
      ...constants(numbered(objectKinds), inCapitals, { host: "PINNED" }),
    ]);
  });
});
