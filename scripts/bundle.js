// Joins the modules in dist/ into the command's bundle and the library's. src/base/bundle.ts says why.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { packageDirectory } from "#internal/base/package.js";
import { digestOfOwnCode, ownCodeParts } from "#internal/compiler/cache/own-code.js";
import { digestOf } from "#internal/compiler/cache/store.js";

const dist = join(packageDirectory, "dist");
const digests = Object.fromEntries(ownCodeParts.map((part) => [part, digestOfOwnCode(part)]));

// Dependencies are installed beside the package, and are never copied into it.
const common = { bundle: true, platform: "node", target: "node20", packages: "external", logLevel: "error" };

/**
 * A module finds other files from where it lies, which a bundle would lose. `urlOf` gives an expression for the URL of a
 * path in the package, and `keepCode` is one for `keepCompiledCode`.
 */
function ownModules(urlOf, keepCode) {
  const load = ({ path }) => {
    if (!path.startsWith(dist)) return undefined;
    if (path === join(dist, "base", "bundle.js")) {
      return {
        contents: `export const bundle = { digests: ${JSON.stringify(digests)}, keepCompiledCode: ${keepCode} };`,
      };
    }
    const url = urlOf(JSON.stringify(`/${relative(packageDirectory, path)}`));
    // The one mention in quotes is text, in code that `hipts types` writes.
    return { contents: readFileSync(path, "utf8").replaceAll(/(?<!")import\.meta\.url/g, url) };
  };
  return { name: "own modules", setup: (bundler) => bundler.onLoad({ filter: /\.js$/ }, load) };
}

/** `root` is an expression for the package's folder. */
async function scriptOf(entry, root, options) {
  const { outputFiles } = await build({
    entryPoints: [join(dist, "cli", entry)],
    ...{ ...common, format: "cjs", write: false },
    // A script that is run from V8's cache cannot `import()`.
    supported: { "dynamic-import": false },
    plugins: [ownModules((path) => `require("node:url").pathToFileURL(${root} + ${path}).href`, "__keepCode")],
    ...options,
  });
  return outputFiles[0].text;
}

/** Writes dist/bundle.cjs, and dist/hipts.cjs, which starts it. */
async function bundleCommand() {
  const code = await scriptOf("main.js", "__package", { minifyWhitespace: true, lineLimit: 120 });
  const wrapped = `(function (require, __keepCode, __package) {"use strict";\n${code}})`;
  if (/[^\0-\x7f]/.test(wrapped)) throw new Error("The bundle is read as Latin-1, so it must be ASCII");
  writeFileSync(join(dist, "bundle.cjs"), wrapped);

  const define = { bundleDigest: `"${digestOf(wrapped)}"` };
  const start = await scriptOf("start.js", '__dirname + "/.."', { define });
  writeFileSync(join(dist, "hipts.cjs"), `#!/usr/bin/env node\n${start}`);
  chmodSync(join(dist, "hipts.cjs"), 0o755);
}

const entryModules = { index: "index.js", algorithms: "algorithms/index.js", collectives: "algorithms/collectives.js" };

/** What a cached start on the CPU device loads. */
const coreModules = ["index.js", "backends/cpu/index.js"].map((path) => join(dist, path));

// esbuild renames a class that mentions itself, or that shares its name with another, and users see the public ones.
const restoreNames = `for (const [name, value] of Object.entries(exported)) {
  if (value.name !== name) Object.defineProperty(value, "name", { value: name });
}`;

/**
 * esbuild makes a chunk for each set of entry points and `import()` targets that reach a module, which would cut the core
 * into dozens. So each of those is entered through a facade that reaches all of the core, which then is one chunk.
 */
function facades(bundler) {
  bundler.onResolve({ filter: /^\.?\.?\// }, ({ kind, path, resolveDir }) =>
    kind === "entry-point" || kind === "dynamic-import"
      ? { namespace: "facade", path: relative(dist, resolve(resolveDir, path)) }
      : undefined,
  );
  bundler.onLoad({ filter: /./, namespace: "facade" }, ({ path }) => {
    const target = JSON.stringify(join(dist, path));
    const lines = [...coreModules.map((core) => `import ${JSON.stringify(core)};`), `export * from ${target};`];
    if (Object.values(entryModules).includes(path)) lines.push(`import * as exported from ${target};`, restoreNames);
    return { contents: lines.join("\n"), resolveDir: dist };
  });
}

/** Writes dist/bundled/, in which what a module imports on demand stays in chunks of its own. */
async function bundleLibrary() {
  const outdir = join(dist, "bundled");
  for (const name of readdirSync(outdir).filter((each) => each.startsWith("chunk-"))) rmSync(join(outdir, name));
  // In a bundle of the user's own nothing matches, which src/base/package.ts notices.
  const urlOf = (path) => String.raw`import.meta.url?.replace(/\/dist\/bundled\/[\w-]+\.js(?=\?|$)/, ${path})`;
  await build({
    entryPoints: Object.entries(entryModules).map(([out, path]) => ({ in: join(dist, path), out })),
    ...{ ...common, format: "esm", splitting: true, outdir, chunkNames: "chunk-[hash]" },
    ...{ sourcemap: true, sourcesContent: false },
    plugins: [{ name: "facades", setup: facades }, ownModules(urlOf, "() => {}")],
  });
}

await Promise.all([bundleCommand(), bundleLibrary()]);
