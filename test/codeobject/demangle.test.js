import assert from "node:assert/strict";
import { describe, it } from "node:test";
import fc from "fast-check";
import { demangledName } from "#internal/codeobject/demangle.js";

const names = {
  plain: "plain",
  _Z5saxpyfPfi: "saxpy",
  _ZL5localv: "local",
  _ZN1a1b5valueE: "a::b::value",
  _ZN12_GLOBAL__N_16hiddenEi: "hidden",
  _Z5caféi: "café",
  _ZN6linalg4axpyIfEEvT_: "linalg::axpy<float>",
  _Z1kILin3ELb1ELj256EEvv: "k<-3, true, 256>",
  _Z1kIL4Mode2EEvv: "k<(Mode)2>",
  _Z1kIPKfS1_S0_EvT_: "k<const float*, const float*, const float>",
  _ZN1n1kINS_3BoxIiEES2_NS1_IfEEEEvv: "n::k<n::Box<int>, n::Box<int>, n::Box<float>>",
  _Z1kI3BoxIiES0_IS1_EEvv: "k<Box<int>, Box<Box<int>>>",
  _Z1kISt4pairIiA2_A3_fEEvv: "k<std::pair<int, float[2][3]>>",
  _Z1kIiJEEvv: "k<int>",
  _Z1kIJicEEvDpT_: "k<int, char>",
  _Z1kI15HIP_vector_typeIjLj2EEEvv: "k<uint2>",
  _ZZ3usePiE5calls: undefined,
  _Z1kIZ4mainEUliE_EvT_: undefined,
};

describe("demangling", () => {
  it("gives a symbol's qualified name, or nothing where C++ has none for it", () => {
    assert.deepEqual(Object.fromEntries(Object.keys(names).map((symbol) => [symbol, demangledName(symbol)])), names);
  });

  it("survives any symbol", () => {
    const part = fc.constantFrom(..."NEIJLPKSi_0", "1a", "S_", "S0_", "St", "A2_", "99");
    const symbols = fc.array(part, { maxLength: 40, size: "max" }).map((parts) => `_Z${parts.join("")}`);
    const isNameOrNothing = (symbol) => ["string", "undefined"].includes(typeof demangledName(symbol));
    fc.assert(fc.property(symbols, isNameOrNothing), { seed: 1, numRuns: 3000 });
    for (const unit of ["P", "1aI", "J"]) assert.equal(demangledName(`_Z1kI${unit.repeat(100_000)}`), undefined);
  });
});
