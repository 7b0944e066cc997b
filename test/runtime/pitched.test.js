import assert from "node:assert/strict";
import fc from "fast-check";
import { onEachDevice } from "../support/devices.js";
import { hipError, kernelsOn, values } from "./support.js";

function* cells([x0, y0, z0], [width, height, depth]) {
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) yield [x0 + x, y0 + y, z0 + z];
  }
}

onEachDevice("pitched memory", (test) => {
  test("a kernel indexes a box by its pitches", async (device) => {
    const { stamp } = await kernelsOn(device);
    const box = device.allocPitched("i32", [5, 3, 2]);
    assert.ok(box.pitch >= 20 && box.pitch % 256 === 0);
    stamp.launch({ grid: [3, 2], block: 5 }, box, box.pitch, box.slicePitch);
    assert.deepEqual(
      await values(box),
      Array.from(cells([0, 0, 0], box.size), ([x, y, z]) => z * 10_000 + y * 100 + x),
    );
    assert.deepEqual(await values(box.region([3, 1, 1], [2, 2])), [10_103, 10_104, 10_203, 10_204]);
  });

  test("fills, writes and copies of sub-regions match a model", async (device) => {
    const size = [9, 6, 4];
    const axis = (n) =>
      fc
        .integer({ min: 0, max: n })
        .chain((extent) => fc.tuple(fc.constant(extent), fc.nat(n - extent), fc.nat(n - extent)));
    const step = fc.tuple(
      fc.constantFrom("fill", "write", "copy"),
      fc.integer({ min: 1, max: 255 }),
      fc.tuple(...size.map(axis)),
    );
    const index = ([x, y, z]) => (z * size[1] + y) * size[0] + x;
    const property = fc.asyncProperty(
      fc.constantFrom("u8", "u16", "f32", "f64"),
      fc.array(step, { maxLength: 8 }),
      async (type, steps) => {
        const [box, source] = [device.allocPitched(type, size), device.allocPitched(type, size)];
        const sourceModel = Array.from({ length: 216 }, (_, i) => i);
        const model = new Array(216).fill(0);
        source.write(sourceModel);
        for (const [action, value, axes] of steps) {
          const [extent, to, from] = [0, 1, 2].map((field) => axes.map((each) => each[field]));
          const copied = Array.from(cells(from, extent), (cell) => sourceModel[index(cell)]);
          if (action === "fill") box.region(to, extent).fill(value);
          else if (action === "write") box.region(to, extent).write(copied);
          else source.region(from, extent).copyTo(box.region(to, extent));
          for (const [i, cell] of [...cells(to, extent)].entries())
            model[index(cell)] = action === "fill" ? value : copied[i];
        }
        assert.deepEqual(await values(box), model);
        box.dispose();
        source.dispose();
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });

  test("boxes copy to and from plain buffers, and within themselves", async (device) => {
    const box = device.allocPitched("u16", [4, 2]);
    const dense = await device.upload(Uint16Array.of(1, 2, 3, 4));
    box.region([0, 0], [2, 2]).copyFrom(dense);
    box.region([0, 0], [2, 2]).copyTo(box.region([2, 0], [2, 2]));
    box.region([1, 0], [2, 2]).copyTo(dense);
    assert.deepEqual(
      [await values(box), await values(dense)],
      [
        [1, 2, 1, 2, 3, 4, 3, 4],
        [2, 1, 4, 3],
      ],
    );

    assert.throws(() => box.region([0, 0], [2, 2]).copyTo(box.region([1, 0], [2, 2])), hipError("argument", /overlap/));
    assert.throws(() => box.region([3, 0], [2, 1]), hipError("argument", /in x.*0 to 4.*5/));
    assert.throws(() => box.copyTo(dense), hipError("argument", /8 elements.*4 elements/));
    box.dispose();
    await assert.rejects(box.read(), hipError("disposed", /buffer/));
  });
});
