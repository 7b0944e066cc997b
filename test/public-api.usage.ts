// Type-checked by public-api.test.js, and never run.
import { type DeviceBuffer, openDevice } from "hipts";

await using device = await openDevice();
using module = await device.compile("");

const items: DeviceBuffer<"i32"> = await device.upload(Int32Array.of(1));
const bytes: DeviceBuffer<"u8"> = await device.upload(Buffer.from("text"));
const clamped: DeviceBuffer<"u8"> = await device.upload(new Uint8ClampedArray(1));
const halves: DeviceBuffer<"f16"> = await device.upload(new Uint16Array(1), { type: "f16" });
const floats: Float32Array = await device.alloc("f32", 1).read();
const pinned: BigInt64Array = device.allocHost("i64", 1).array;
const points = await device.upload([{ x: 1 }], { type: module.type<{ x: number }>("Point") });
const xs: number[] = (await points.read()).map(({ x }) => x);

const kernel = module.kernel("f");
kernel.launch({ totalThreads: 1 }, items, bytes, clamped, halves, floats, pinned, xs, 1n, true, null, { x: 1 });
device.createGraph().add({ type: "kernel", kernel, grid: 1, block: 1, args: [items] });
device.createGraph().add({ type: "copy", from: items, to: items });

// @ts-expect-error: not the buffer's type
items.write(floats);
// @ts-expect-error: not the buffer's type
items.copyTo(bytes);
// @ts-expect-error: no such element type
device.alloc("float", 1);
// @ts-expect-error: a grid needs a block
kernel.launch({ grid: 1 });
// @ts-expect-error: not the struct's fields
points.fill({ y: 1 });
