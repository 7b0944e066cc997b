// A seeded sweep over formats, shapes, filters and address modes, as a digest of each case's results.
// `node test/textures/sweep.js > test/textures/nvidia.json` records a GPU's.
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { openDevice } from "hipts";
import { seededRandom } from "../device-library/support.js";
import { look } from "./support.js";

const placesPerCase = 256;
const modes = ["wrap", "clamp", "mirror", "border"];
const filters = ["point", "linear"];
const shapes = {
  line: [37, {}],
  image: [[9, 5], {}],
  volume: [[7, 5, 3], {}],
  lines: [7, { layers: 3 }],
  images: [[7, 5], { layers: 3 }],
  cube: [[5, 5], { cube: true }],
  cubes: [[4, 4], { cube: true, layers: 2 }],
  gather: [[7, 5], {}],
  imageLod: [[37, 20], { levels: 5 }],
  volumeLod: [[12, 9, 10], { levels: 3 }],
};

function* cases() {
  for (const filter of filters) {
    for (const kind of Object.keys(shapes)) {
      for (const first of modes.keys()) {
        const addressMode = [0, 1, 2].map((axis) => modes[(first + axis) % 4]);
        yield { kind, type: "f32", channels: 4, sampler: { filter, addressMode, normalizedCoordinates: true } };
      }
    }
    for (const kind of ["line", "image", "volume"]) {
      for (const addressMode of ["clamp", "border"])
        yield { kind, type: "f32", channels: 2, sampler: { filter, addressMode } };
      for (const [index, type] of ["i8", "u8", "i16", "u16", "f16"].entries()) {
        const sampler = { filter, addressMode: "border", normalizedRead: type !== "f16" };
        yield { kind, type, channels: [4, 1, 2][index % 3], sampler };
      }
    }
    for (const range of [{}, { mipmapBias: -0.3, minMipmapLevel: 1.25, maxMipmapLevel: 2.6 }]) {
      const sampler = { filter, mipmapFilter: "linear", normalizedCoordinates: true, ...range };
      yield { kind: "imageLod", type: "f32", channels: 4, sampler };
      yield { kind: "imageLod", type: "u8", channels: 4, sampler: { ...sampler, normalizedRead: true } };
    }
  }
  for (const width of [8191, 8193, 65535, 65537]) {
    yield {
      kind: "image",
      texels: [width, 3],
      type: "f32",
      channels: 1,
      sampler: { filter: "linear", normalizedCoordinates: true },
    };
  }
}

function randomTexels(random, type, length) {
  if (type === "f32") return Float32Array.from({ length }, () => random() * 200 - 100);
  // Halves of either sign, from 1/8 to 32.
  if (type === "f16") return Uint16Array.from({ length }, () => ((random() * 2 ** 16) & 0x9fff) + 0x3000);
  const arrayClass = { i8: Int8Array, u8: Uint8Array, i16: Int16Array, u16: Uint16Array }[type];
  return arrayClass.from({ length }, () => random() * 2 ** 16);
}

function randomPlace(random, kind, scale) {
  const place = [0, 1, 2].map((axis) => (random() * 3 - 1) * (scale[axis] ?? 1));
  const whole = Math.floor(random() * 5) - 1;
  if (kind === "lines") return [place[0], whole];
  if (kind === "images") return [place[0], place[1], whole];
  if (!kind.startsWith("cube")) return [...place, random() * 6 - 1];
  // The hardware's reciprocal is not correctly rounded, so the largest component is a power of two.
  const direction = place.map((x) => (x - 0.5) / 1.5);
  direction[Math.floor(random() * 3)] = random() < 0.5 ? 2 : -1;
  return [...direction, whole];
}

export async function sweep(device) {
  const digests = {};
  for (const { kind, type, channels, sampler, texels = shapes[kind][0] } of cases()) {
    const random = seededRandom(7);
    const array = device.allocTextureArray(type, texels, { channels, ...shapes[kind][1] });
    for (let index = 0; index < array.levels; index++) {
      const level = array.level(index);
      await level.write(randomTexels(random, type, level.size[0] * level.size[1] * level.size[2]));
    }
    const texture = device.createTexture(array, { ...sampler, borderColor: [0.3, -0.7, 1.7, 0.61] });
    const places = Array.from({ length: placesPerCase }, () =>
      randomPlace(random, kind, sampler.normalizedCoordinates ? [] : array.texels),
    );
    const results = await look(device, kind, texture, places);
    const name = [kind, texels, `${type}x${channels}`, ...Object.values(sampler)].join(" ");
    digests[name] = createHash("sha256").update(results).digest("hex").slice(0, 12);
    texture.dispose();
    array.dispose();
  }
  return digests;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const device = await openDevice("nvidia:0");
  console.log(JSON.stringify({ recordedOn: device.properties.name, digests: await sweep(device) }, undefined, 2));
  await device.dispose();
}
