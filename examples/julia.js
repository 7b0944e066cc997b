// Renders a quaternion Julia set on the default device. Usage: node examples/julia.js [FILE.png] [WIDTH]
import { writeFile } from "node:fs/promises";
import { openDevice } from "hipts";
import { encodePng } from "./png.js";

const [file = "julia.png", widthText = "960"] = process.argv.slice(2);
const width = Number(widthText);
const height = Math.round((width * 2) / 3);

const device = await openDevice();
const module = await device.compileFile(new URL("julia.hip", import.meta.url));
const pixels = device.alloc("u8", width * height * 4);

const started = performance.now();
const eye = [1.2, 1.1, 2.6];
const constant = [-0.291, -0.399, 0.339, 0.437];
module.kernel("render").launch({ totalThreads: [width, height], block: [8, 8] }, pixels, width, height, eye, constant);
const rgba = await pixels.read();
const elapsed = Math.round(performance.now() - started);

await writeFile(file, encodePng(rgba, width, height));
console.log(`Rendered ${file} (${width} x ${height}) on ${device.properties.name} in ${elapsed} ms`);
await device.dispose();
