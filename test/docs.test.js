// Runs the code in the README and the manual. A text block right after a program is what it must print.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { scratchDirectory } from "./runtime/support.js";
import { needsCpu } from "./support/devices.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const pages = ["README.md", "CONTRIBUTING.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));

function withDevice(code) {
  if (/^import /m.test(code)) return code;
  return `import { openDevice } from "hipts";\nconst device = await openDevice();\n{\n${code}}\nawait device.dispose();`;
}

/** The file to write, and Node's arguments. */
function runOf(language, code) {
  if (language === "js") return { name: "example.mjs", text: withDevice(code), args: ["example.mjs"] };
  if (/\bmain\(/.test(code))
    return { name: "main.cu", text: code, args: [join(root, "dist/hipts.cjs"), "run", "main.cu"] };
  return runOf("js", `await device.compile(${JSON.stringify(code)});\n`);
}

for (const { path, text } of pages) {
  for (const match of text.matchAll(/^```(js|cpp)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)) {
    const [, language, code, expected] = match;
    if (language === "cpp" && !code.includes("__global__")) continue;
    it(`${path}:${text.slice(0, match.index).split("\n").length} runs`, needsCpu, async (t) => {
      const cwd = scratchDirectory(t);
      mkdirSync(join(cwd, "node_modules"));
      symlinkSync(root, join(cwd, "node_modules/hipts"));
      const run = runOf(language, code);
      writeFileSync(join(cwd, run.name), run.text);
      const env = { ...process.env, HIPTS_DEVICE: "cpu", NO_COLOR: "1" };
      const { stdout } = await promisify(execFile)(process.execPath, run.args, { cwd, env, timeout: 100_000 });
      if (expected !== undefined) assert.equal(stdout, expected);
    });
  }
}

/** As GitHub makes them of a page's headings. */
function anchorsOf(text) {
  return Array.from(text.matchAll(/^#+ (.*)$/gm), ([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

it("links lead to files and headings that exist", () => {
  const broken = pages.flatMap(({ path, text }) =>
    Array.from(text.matchAll(/\]\(([\w./-]+\.\w+|LICENSE)?(?:#([^)]+))?\)/g)).flatMap(([link, file, anchor]) => {
      const target = join(root, file ? join(dirname(path), file) : path);
      const isThere = existsSync(target) && (!anchor || anchorsOf(readFileSync(target, "utf8")).includes(anchor));
      return isThere ? [] : `${path}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
});
