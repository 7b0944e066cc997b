import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../src", import.meta.url));
const layers = [
  "cli",
  "program",
  "index",
  "runtime",
  "hostcall",
  "backends",
  "compiler",
  "simt",
  "codeobject",
  "hipify",
  "base",
];
const pureLayers = ["simt", "codeobject", "hipify"];

const layerOf = (path) => path.split(sep)[0].replace(/\.[jt]s$/, "");

const imports = readdirSync(root, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) => {
    const found = readFileSync(join(root, file), "utf8").matchAll(/(?:\bfrom |\bimport\()"((?:\.|node:)[^"]+)"/g);
    return Array.from(found, ([, target]) => ({ file, target }));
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

it("inside the CPU device's compiler, imports go down its stages only", () => {
  const stages = ["check", "lower", "prepare", "ptx", "analysis", "ir"];
  const paths = ["vector", "lanes"];
  // The files at the top, which drive the passes, are above every stage. The vector path builds on the scalar one.
  const rankOf = (path) => {
    const [, stage, folder] = path.split(sep);
    return stages.indexOf(stage) * 10 + (paths.includes(folder) ? paths.indexOf(folder) : paths.length);
  };
  const inside = imports
    .map(({ file, target }) => [file, join(dirname(file), target)])
    .filter((pair) => pair.every((path) => layerOf(path) === "simt"));
  assert.ok(inside.length > 100);
  assert.deepEqual(
    inside.filter(([from, to]) => rankOf(to) < rankOf(from)),
    [],
  );
});

it("the pure layers touch no files and no processes", () => {
  const impure = /^node:(fs|child_process|os|worker_threads)|base\/(ffi|settings|package)/;
  assert.deepEqual(
    imports.filter(({ file, target }) => pureLayers.includes(layerOf(file)) && impure.test(target)),
    [],
  );
});
