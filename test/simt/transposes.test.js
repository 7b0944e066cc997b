// Whichever way elements are moved between vectors, each must arrive in its place. Arrays stand in for the vectors.
import assert from "node:assert/strict";
import { it } from "node:test";
import fc from "fast-check";
import { i8, i16, i32, i64, vectorType } from "#internal/simt/ir/types.js";
import { rearrange } from "#internal/simt/lower/vector/emit/transposes.js";
import { Warp } from "#internal/simt/lower/vector/emit/warp.js";
import { processors } from "#internal/simt/lower/vector/variant.js";
import { sequence } from "./support.js";

/** `outputs` has an input's number and an index, or nothing, for each element. Returns the number of shuffles. */
function check(lengths, outputs, processor = processors.avx512, element = i32) {
  const vectorOf = (elements) => ({ elements, type: vectorType(element, elements.length) });
  const inputs = lengths.map((length, input) => vectorOf(sequence(length, (index) => `${input},${index}`)));
  let shuffles = 0;
  const shuffle = (first, indices, second) => {
    if (second) assert.equal(second.elements.length, first.elements.length);
    if (second && indices.length === first.elements.length) shuffles++;
    const both = [...first.elements, ...(second?.elements ?? [])];
    return vectorOf(indices.map((index) => both[index]));
  };
  const warp = { shuffle, concatenate: Warp.prototype.concatenate, variant: { processor } };
  const sources = outputs.map((output) => output.map((from) => from && { vector: inputs[from[0]], index: from[1] }));
  for (const [number, { elements }] of rearrange(warp, sources).entries()) {
    assert.equal(elements.length, outputs[number].length);
    for (const [at, from] of outputs[number].entries()) if (from) assert.equal(elements[at], from.join());
  }
  return shuffles;
}

it("a transposition takes n log n shuffles", () => {
  const columns = sequence(16, (column) => sequence(16, (row) => [row, column]));
  assert.equal(check(Array(16).fill(16), columns), 64);
});

it("runs of 16 bytes become fields, and fields become runs, by interleaving", () => {
  for (const element of [i8, i16, i32, i64]) {
    const [lanes, fields] = [32 / element.size, 16 / element.size];
    const split = (at, length) => [Math.floor(at / length), at % length];
    const toFields = sequence(fields, (field) => sequence(lanes, (lane) => split(lane * fields + field, lanes)));
    const toRuns = sequence(fields, (window) => sequence(lanes, (at) => split(window * lanes + at, fields).reverse()));
    for (const outputs of [toFields, toRuns])
      assert.equal(check(Array(fields).fill(lanes), outputs, processors.avx2, element), fields * Math.log2(fields));
  }
});

it("any element reaches any place", () => {
  const length = fc.constantFrom(2, 4, 16, 16, 16);
  const place = fc.option(fc.tuple(fc.nat(), fc.nat()), { nil: undefined, freq: 10 });
  const output = length.chain((size) => fc.array(place, { minLength: size, maxLength: size }));
  const several = { minLength: 1, maxLength: 20, size: "max" };
  fc.assert(
    fc.property(fc.array(length, several), fc.array(output, several), (lengths, outputs) => {
      const within = ([input, index]) => [input % lengths.length, index % lengths[input % lengths.length]];
      check(
        lengths,
        outputs.filter((places) => places.some(Boolean)).map((places) => places.map((from) => from && within(from))),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});
