// Runs lookups.hip.
import { readFileSync } from "node:fs";

const source = readFileSync(new URL("lookups.hip", import.meta.url), "utf8");

const lookups = [
  "fetch",
  "line",
  "image",
  "volume",
  "lines",
  "images",
  "cube",
  "cubes",
  "gather",
  "imageLod",
  "volumeLod",
  "imageGrad",
];
const surfaceShapes = ["line", "image", "volume", "lines", "images", "cube"];
const instances = [...lookups.map((kind) => `look<${kind}>`), ...surfaceShapes.map((kind) => `add<${kind}>`)];

const modules = new WeakMap();

export async function kernelOn(device, name) {
  if (!modules.has(device)) modules.set(device, device.compile(source, { kernels: instances }));
  return (await modules.get(device)).kernel(name);
}

/** The four channels at each place, one after another. */
export async function look(device, kind, texture, places) {
  const padded = Float32Array.from(
    { length: Math.ceil(places.length / 32) * 128 },
    (_, i) => places[i >> 2]?.[i & 3] ?? 0,
  );
  const out = device.alloc("f32", padded.length);
  (await kernelOn(device, `look<${kind}>`)).launch(
    { totalThreads: padded.length / 4, block: 32 },
    texture,
    await device.upload(padded),
    out,
  );
  return (await out.read()).subarray(0, 4 * places.length);
}
