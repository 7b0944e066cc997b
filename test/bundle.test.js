// The library as users load it, from dist/bundled/. The test runner's own process has the plain modules.
import assert from "node:assert/strict";
import { it } from "node:test";
import { runScript } from "./compiler/support.js";
import { needsCpu } from "./support/devices.js";

it("the bundle exports what the modules do, each under its own name", async () => {
  const entries = ["hipts", "hipts/algorithms", "hipts/collectives"];
  const printed = await runScript(`for (const entry of ${JSON.stringify(entries)}) {
    console.log(Object.values(await import(entry)).map(({ name }) => name).join());
  }`);
  const expected = await Promise.all(entries.map(async (entry) => Object.keys(await import(entry)).join()));
  assert.deepEqual(printed.split("\n"), expected);
});

it("every chunk of the bundle loads", async () => {
  const printed = await runScript(`import { readdirSync } from "node:fs";
    const chunks = readdirSync("dist/bundled").filter((name) => /^chunk-.*js$/.test(name));
    for (const name of chunks) await import(\`./dist/bundled/\${name}\`);
    console.log(chunks.length);`);
  assert.ok(Number(printed) > 10, printed);
});

it("a kernel runs on the CPU device with a few of the package's files loaded", needsCpu, async () => {
  const printed = await runScript(`import { Session } from "node:inspector";
    import { openDevice } from "hipts";
    const device = await openDevice("cpu");
    const module = await device.compile("__global__ void answer(int* out) { *out = 42; }");
    const out = device.alloc("i32", 1);
    module.kernel("answer").launch({ grid: 1, block: 1 }, out);
    const [result] = await out.read();
    const [session, files] = [new Session(), []];
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => files.push(params.url));
    session.post("Debugger.enable");
    console.log(JSON.stringify({ result, files: files.filter((url) => /^file:.*\\/dist\\//.test(url)) }));`);
  const { result, files } = JSON.parse(printed);
  assert.equal(result, 42);
  assert.ok(files.length > 0 && files.length <= 5, files.join("\n"));
});
