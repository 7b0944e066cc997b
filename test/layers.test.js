import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../src", import.meta.url));
const layers = [
  "bundled",
  "cli",
  "toolkit",
  "capi",
  "algorithms",
  "index",
  "api",
  "libraries",
  "runtime",
  "hostcall",
  "checker",
  "coverage",
  "backends",
  "compiler",
  "simt",
  "codeobject",
  "names",
  "base",
];
const pureLayers = ["simt", "codeobject", "names"];

const layerOf = (path) => path.split(sep)[0].replace(/\.[jt]s$/, "");

const imports = readdirSync(root, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) => {
    const text = readFileSync(join(root, file), "utf8");
    const types = new Set(Array.from(text.matchAll(/^import type [^;]*"(.*)";$/gm), ([, target]) => target));
    const found = text.matchAll(/(?:\bfrom |\bimport\()"((?:\.|node:)[^"]+)"/g);
    return Array.from(found, ([, target]) => ({ file, target, isTypeOnly: types.has(target) }));
  });

it("imports go down the layers only", () => {
  const upward = imports.filter(({ file, target }) => {
    if (!target.startsWith(".")) return false;
    const [from, to] = [file, join(dirname(file), target)].map((path) => layers.indexOf(layerOf(path)));
    return from < 0 || to < from;
  });
  assert.ok(imports.length > 100);
  assert.deepEqual(upward, []);
});

/** The imports within a layer that go up `folders`. A file that is in none of them is above them all. */
function upwardWithin(layer, folders, among = imports) {
  const rankOf = (path) => folders.findIndex((folder) => path.startsWith(join(layer, folder) + sep));
  const inside = among
    .map(({ file, target }) => [file, join(dirname(file), target)])
    .filter((pair) => pair.every((path) => layerOf(path) === layer));
  assert.ok(inside.length > 20);
  return inside.filter(([from, to]) => rankOf(to) < rankOf(from));
}

it("inside the CPU device's compiler, imports go down its stages only", () => {
  const stages = [
    "coverage",
    "check",
    "debug",
    "lower/vector",
    "lower/lanes",
    "lower",
    "prepare",
    "ptx",
    "analysis",
    "ir",
  ];
  assert.deepEqual(upwardWithin("simt", stages), []);
});

it("inside the runtime, code calls down its folders only", () => {
  // Every part is handed its context, so types may be imported from anywhere.
  const values = imports.filter(({ isTypeOnly }) => !isTypeOnly);
  assert.deepEqual(upwardWithin("runtime", ["hostcalls", "launch", "graph", "memory", "queue"], values), []);
});

it("the bridge knows no particular API", () =>
  assert.deepEqual(upwardWithin("capi", ["opencl", "math", "hip", "bridge"]), []));

it("the pure layers touch no files and no processes", () => {
  const impure = /^node:(fs|child_process|os|worker_threads)|base\/(ffi|settings|package)/;
  assert.deepEqual(
    imports.filter(({ file, target }) => pureLayers.includes(layerOf(file)) && impure.test(target)),
    [],
  );
});
