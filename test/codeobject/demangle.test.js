import assert from "node:assert/strict";
import { describe, it } from "node:test";
import fc from "fast-check";
import { demangledName } from "#internal/codeobject/demangle.js";
import { briefName, readableName } from "#internal/codeobject/readable-names.js";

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

describe("names for messages", () => {
  it("are readable where C++ has no name", () => {
    const readable = {
      _ZZ3usePiE5calls: "use::calls",
      _Z1kIZ4mainEUliE_EvT_: "k<...>",
      _ZZ4mainENKUliE_clEi: "main::lambda::operator()",
      _ZZN1a3runIfEEvPT_NS_4ModeEENK3$_0clEv: "a::run<...>::lambda::operator()",
      _ZN3BoxIZ4mainEUlvE0_L4Mode2ELi3EE4openEv: "Box<...>::open",
      _ZN3BoxIiEC2Ev: "Box<...>::Box",
      _ZN3BoxD1Ev: "Box::~Box",
      _ZNK3VecplERKS_: "Vec::operator+",
      _ZN6linalg4axpyIfEEvT_: "linalg::axpy<float>",
    };
    assert.deepEqual(Object.fromEntries(Object.keys(readable).map((each) => [each, readableName(each)])), readable);
    const part = fc.constantFrom(..."NEIJLPKSZi_0", "1a", "S_", "Ul", "St", "cl", "C1", "99");
    const symbols = fc.array(part, { maxLength: 40, size: "max" }).map((parts) => `_Z${parts.join("")}`);
    const isNotMangled = (symbol) => !readableName(symbol).startsWith("_Z");
    fc.assert(fc.property(symbols, isNotMangled), { seed: 1, numRuns: 3000 });
    assert.equal(readableName(`_Z1kI${"J".repeat(100_000)}`), "k<...>");
  });

  it("lose their innermost arguments first, and keep their lambdas", () => {
    const long = `thrust::THRUST_300001_SM_800_NS::wrapper<${Array(9).fill("thrust::device_ptr<int>").join(", ")}`;
    assert.equal(briefName("a::k<Box<int>, 3>"), "a::k<Box<int>, 3>");
    assert.equal(briefName(`cub::CUB_300001_SM_800::k<${long}>, 3>`), "cub::k<thrust::wrapper<...>, 3>");
    assert.equal(briefName(`k<${long}, (lambda at /src/a b.cu:12:5)>, 3>`), "k<..., lambda at a b.cu:12>");
  });
});
