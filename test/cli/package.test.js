// The package as others get it. Installing uses npm's registry, or what npm has cached of it.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { folderWith, packageRoot } from "../compiler/support.js";
import { execute } from "./support.js";

const needsRegistry = { skip: !process.env.CI && "it installs from the registry, which only CI does" };
const userProgram = `
  import { openDevice } from "hipts";
  const device = await openDevice();
  const module = await device.compile("#include <hip/hip_runtime.h>\\n__global__ void k(int* out) { *out = 42; }");
  const out = device.alloc("i32", 1);
  module.kernel("k").launch({ grid: 1, block: 1 }, out);
  console.log(...(await out.read()));
  await device.dispose();`;

async function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = await execute(program, args, { cwd });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** The working tree as a repository of its own, so that nothing is built in the one under test. */
async function freshCheckout(t) {
  const checkout = folderWith(t);
  const listed = await succeed(packageRoot, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\0").filter((file) => file && existsSync(join(packageRoot, file)))) {
    cpSync(join(packageRoot, file), join(checkout, file));
  }
  await succeed(checkout, "git", "init", "--quiet");
  await succeed(checkout, "git", "add", ".");
  await succeed(checkout, "git", "-c", "user.name=test", "-c", "user.email=", "commit", "--quiet", "--message=Copy");
  return checkout;
}

async function assertInstalls(t, specifier) {
  const project = folderWith(t, { "package.json": '{ "type": "module" }', "main.js": userProgram });
  await succeed(project, "npm", "install", "--prefer-offline", "--no-audit", specifier);
  assert.equal(await succeed(project, process.execPath, "main.js"), "42\n");
  const includePath = await succeed(project, join(project, "node_modules/.bin/hipts"), "config", "includePath");
  assert.equal(includePath, `${join(project, "node_modules/hipts/include")}\n`);
  assert.ok(existsSync(join(project, "node_modules/hipts/dist/index.d.ts")));
}

describe("the package", needsRegistry, () => {
  it("runs its example from a fresh checkout with one command, and installs from its tarball", async (t) => {
    const checkout = await freshCheckout(t);
    assert.match(await succeed(checkout, "npm", "start", "--", "small.png", "30"), /Rendered small.png/);
    await succeed(checkout, "npm", "pack");
    await assertInstalls(
      t,
      join(
        checkout,
        readdirSync(checkout).find((name) => name.endsWith(".tgz")),
      ),
    );
  });

  it("installs from a git URL", async (t) => {
    await assertInstalls(t, `git+${pathToFileURL(await freshCheckout(t))}`);
  });
});
