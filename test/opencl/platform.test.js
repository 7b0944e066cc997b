// The OpenCL platform, through the system's loader. The programs in programs/ check themselves.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { handlers, refusals } from "#internal/capi/opencl/table.js";
import { dispatchOrder, groups, numbers, statuses } from "#internal/names/abi/opencl.js";
import { execute, hipts } from "../cli/support.js";
import { folderWith } from "../compiler/support.js";
import { needs, needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { commandsIn, toolkitVariables } from "../toolkit/support.js";
import { needsPocl } from "./pocl.js";

const headers = "/usr/include/CL";
const needsHeaders = needs("OpenCL's headers", existsSync(headers));

describe("the OpenCL platform", needsCpu.skip ? needsCpu : needsHeaders, () => {
  let folder;
  let commands;
  before(async () => {
    folder = mkdtempSync(join(tmpdir(), "hipts-test-"));
    commands = await commandsIn(folder);
  });
  after(() => rmSync(folder, { recursive: true }));

  async function build(name) {
    const source = fileURLToPath(new URL(`programs/${name}.cpp`, import.meta.url));
    if (existsSync(join(folder, name))) return `./${name}`;
    await commands.outside([
      "g++",
      "-std=c++17",
      "-g",
      "-Wall",
      "-Werror",
      "-Wno-ignored-attributes",
      source,
      "-lOpenCL",
      "-o",
      name,
    ]);
    return `./${name}`;
  }

  it("has the numbers of Khronos's headers, and their functions in their order", async (t) => {
    const grouped = Object.entries(groups).flatMap(([prefix, members]) =>
      Object.entries(members).map(([name, value]) => [prefix + name, value]),
    );
    const constants = [...Object.entries(statuses), ...grouped, ...numbers()];
    const facts = constants.map(([name, value]) => `CL_${name} == ${value}`);
    facts.push(`sizeof(cl_icd_dispatch) == ${8 * dispatchOrder().length}`);
    for (const [index, name] of dispatchOrder().entries()) {
      if (name !== undefined) facts.push(`offsetof(cl_icd_dispatch, ${name}) == ${8 * index}`);
      const described = handlers[name] ?? refusals[name];
      if (described === undefined) continue;
      const { parameters, parameterCount, returns } = described;
      const [member, status] = [`cl_icd_dispatch().${name}`, returns === "object" ? [8] : []];
      const widths = parameters && [...Object.values(parameters).map(({ size }) => size), ...status];
      facts.push(
        widths
          ? `widthsOf(${member}) == 0x${widths.join("")}`
          : `countOf(${member}) == ${parameterCount + status.length}`,
      );
      facts.push(`givesPointer(${member}) == ${returns !== "status"}`);
    }
    const source = `#define CL_TARGET_OPENCL_VERSION 300
      #include <CL/cl_icd.h>
      #include <type_traits>
      template <class R, class... P> constexpr auto widthsOf(R (*)(P...)) { auto all = 0ul; return ((all = all * 16 + sizeof(P)), ...); }
      template <class R, class... P> constexpr int countOf(R (*)(P...)) { return sizeof...(P); }
      template <class R, class... P> constexpr bool givesPointer(R (*)(P...)) { return std::is_pointer_v<R>; }
      ${facts.map((fact) => `static_assert(${fact});`).join("\n")}`;
    assert.ok(facts.length > 700);
    await commands.outside([
      "g++",
      "-std=c++17",
      "-w",
      "-fsyntax-only",
      join(folderWith(t, { "abi.cpp": source }), "abi.cpp"),
    ]);
  });

  for (const name of ["memory", "events", "kernels", "features", "images", "repeats"]) {
    it(`passes the checks of ${name}.cpp`, async () => {
      const { status, stdout, stderr } = await commands.tryIn(await build(name));
      assert.deepEqual([status, stderr], [0, ""]);
      assert.match(stdout, name === "kernels" ? /^hello\n\d+ checks\n$/ : /^\d+ checks\n$/);
    });
  }

  it("finds no fault in right programs under the checker", async () => {
    for (const name of ["memory", "features", "images"]) {
      assert.match(await commands.inside(await build(name), { HIPTS_CHECK: "1" }), /^\d+ checks\n$/);
    }
  });

  it("reports a small overrun under the checker, with its line", async () => {
    const { status, stderr } = await commands.tryIn([await build("faults"), "1"], { HIPTS_CHECK: "1" });
    assert.equal(status, 66);
    assert.match(stderr, /out-of-bounds in spill.* at source\.cl:2\n +2 \| out\[get_global_id.*faults\.cpp:6/s);
  });

  it("fails the later commands of a context whose kernel has crashed", async () => {
    const { status, stdout, stderr } = await commands.tryIn([await build("faults"), `${2 ** 58}`]);
    assert.deepEqual([status, stdout], [0, "-5 -5\n"]);
    assert.match(stderr, /^hipts: Kernel spill, .* used an illegal address.*\n$/);
  });

  it("is listed for a program that `hipts run` links with the loader", async (t) => {
    const source = `#define CL_TARGET_OPENCL_VERSION 300
      #include <CL/cl.h>
      #include <stdio.h>
      int main(void) {
        cl_platform_id platform;
        cl_device_id device;
        char vendor[64];
        if (clGetPlatformIDs(1, &platform, 0) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0)) return 1;
        return clGetDeviceInfo(device, CL_DEVICE_VENDOR, sizeof vendor, vendor, 0) || puts(vendor) < 0;
      }`;
    const { status, stdout, stderr } = await hipts([
      "run",
      join(folderWith(t, { "list.c": source }), "list.c"),
      "-lOpenCL",
    ]);
    assert.deepEqual([status, stdout, stderr], [0, "hipts\n", ""]);
  });

  it("answers all that clinfo asks", needsProgram("clinfo"), async () => {
    const { status, stdout, stderr } = await commands.tryIn("clinfo");
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /Device Version +OpenCL 3\.0 hipts/);
    if (process.arch === "x64") assert.match(stdout, /Max clock frequency +[1-9]\d+MHz/);
    assert.doesNotMatch(stdout, /<.*error|size mismatch/);
  });

  it(
    "comes before the other platforms, which stay usable",
    needsProgram("clinfo").skip ? needsProgram("clinfo") : needsPocl,
    async () => {
      const env = await toolkitVariables({ OCL_ICD_VENDORS: join(process.env.HIPTS_BENCH_POCL, "etc/OpenCL/vendors") });
      assert.deepEqual(await toolkitVariables(env), env);
      const { stdout } = await execute("clinfo", ["--list"], { env });
      assert.match(stdout, /^Platform #0: hipts\n.*Device #0.*\nPlatform #1: Portable Computing Language\n.*Device #0/);
    },
  );

  it("can be registered by its one file", needsProgram("clinfo"), async () => {
    const registration = readFileSync(join(commands.env.CUDA_HOME, "etc/OpenCL/vendors/hipts.icd"), "utf8");
    assert.match(
      await commands.outside("clinfo --list", { OCL_ICD_VENDORS: registration.trim() }),
      /^Platform #0: hipts\n.*Device #0/,
    );
  });
});
