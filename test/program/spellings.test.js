// Under `hipts run` a program may mix HIP's names and CUDA's. The programs are in spellings/.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { allDialects, entryAt, numberOf } from "#internal/capi/hip/dialects.js";
import { functionsOf, symbolsOf } from "#internal/capi/hip/generate/symbols.js";
import { apis } from "#internal/names/abi/index.js";
import { mergedScope } from "#internal/names/abi/merged.js";
import { needsCpu } from "../support/devices.js";
import { outputOf } from "./run-support.js";

const cwd = fileURLToPath(new URL("spellings", import.meta.url));

describe("a program with both spellings", needsCpu, () => {
  it("passes values between the APIs and between files, and each call follows its own name", async () => {
    assert.match(await outputOf(["main.cu", "hip.hip", "own-stream.c"], { cwd }), /^\d+ checks\n$/);
  });

  it("launches by HIP's rules from a .cu file that includes HIP's header", async () => {
    assert.match(await outputOf(["hip-in-cu.cu"], { cwd }), /^\d+ checks\n$/);
  });
});

/** The members of an API's enums that have another number once the enums are merged. */
function renumbered(api, typeNames = api.typeNames()) {
  const changed = typeNames.flatMap((name) => {
    const merged = new Map(mergedScope.definition(name).type.members);
    return (api.definition(name).type.members ?? []).filter(([member, value]) => merged.get(member) !== value);
  });
  return [...new Set(changed.map(([member]) => member))];
}

it("merging keeps CUDA's numbers, but for the one that its two APIs use differently", () => {
  assert.deepEqual(renumbered(apis.cudaRuntime), []);
  assert.deepEqual(renumbered(apis.cudaDriver), ["CU_MEMORYTYPE_ARRAY"]);
});

it("merging keeps the numbers that handlers use as they stand", () => {
  const asNumbers = [
    ...["hipResourceViewFormat", "HIPresourceViewFormat", "hipGraphInstantiateResult", "hipGraphInstantiateFlags"],
    ...["hipSynchronizationPolicy", "hipMemAccessFlags", "hipDriverProcAddressQueryResult", "hipError_t"],
  ];
  // These two are CUDA's 20 and 18, and no call that follows HIP's rules returns them.
  assert.deepEqual(renumbered(apis.hip, asNumbers), ["hipErrorInvalidChannelDescriptor", "hipErrorInvalidTexture"]);
});

it("every symbol for merged types has a handler that fits them", () => {
  const symbols = allDialects
    .flatMap(functionsOf)
    .filter(({ binding }) => binding)
    .flatMap(symbolsOf);
  const merged = symbols.filter(({ isMerged }) => isMerged);
  assert.ok(merged.length > 50);
  for (const each of merged) {
    const [own, other] = [false, true].map((isMerged) => entryAt(numberOf({ ...each, isMerged }) % 2 ** 16));
    assert.ok(own.handler === other.handler && own.arguments.size === other.arguments.size, each.symbol);
  }
});
