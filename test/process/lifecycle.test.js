// An ordinary executable, its library and its server. A test that would wait for ever fails by its suite's time limit.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { execute } from "../cli/support.js";
import { folderWith, packageRoot } from "../compiler/support.js";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { source, until, watch, workshop } from "./support.js";

/** High numbers are left out, as whatever runs the tests may have leaked some to all its descendants. */
const descriptorsOf = (id) => readdirSync(`/proc/${id}/fd`).filter((descriptor) => descriptor < 64);
const hiptsRun = [
  process.execPath,
  join(packageRoot, "dist/hipts.cjs"),
  "run",
  "--device",
  "cpu",
  source("lifecycle.cu"),
];

describe("an executable", { ...needsCpu, timeout: 300_000 }, () => {
  const { folder, commands } = workshop();
  const program = join(folder, "lifecycle");
  before(async () => (await commands()).inside(["nvcc", "-g", source("lifecycle.cu"), "-o", program]));

  for (const [title, mode, stdout] of [
    ["can fork before its first call, and both processes work", "fork-first", "child 1\nparent 2\n"],
    ["can fork later, when the child gets error 3 and the parent goes on", "fork-later", "child -3\nparent 2\n"],
    ["can start itself again", "again", "first 1\n7\nfirst 2\n"],
    [
      "keeps its SIGINT handler, and works on thousands of threads after closefrom",
      "threads",
      "1 interrupt, 4160 right\n",
    ],
    ["has no child to wait for, and gets no SIGCHLD", "children", "1\n"],
    ["needs no privilege, and nothing listens for others", "confined", "7\n"],
    ["can use a managed variable before its first call, and one that holds a device function", "managed", "42\n"],
    ["works when the usual address of the shared memory is taken", "address-taken", "7\n"],
    [
      "prints from kernels and host functions in order",
      "order",
      "device 0\nfunction 0\ndevice 1\nfunction 1\nhost\ndevice 2\n",
    ],
  ]) {
    it(title, async (t) => {
      const run = watch(t, [program, mode]);
      assert.deepEqual(await run.ended(), { status: 0, stdout, stderr: "" });
      await run.nothingIsLeft();
    });
  }

  it("starts no server if it makes no call", async (t) => {
    const run = watch(t, [program, "idle"]);
    await run.ready();
    assert.deepEqual([run.others(), readdirSync(`/proc/${run.child.pid}/task`).length], [[], 1]);
  });

  it("holds no descriptor of the runtime's, and its server holds only its standard error", async (t) => {
    const run = watch(t, [program, "hold"], { LD_PRELOAD: "libm.so.6", NODE_OPTIONS: "--require=absent" });
    await run.ready();
    const targetsOf = (id) => descriptorsOf(id).map((descriptor) => readlinkSync(`/proc/${id}/fd/${descriptor}`));
    const [own, servers] = [run.child.pid, run.server()].map(targetsOf);
    assert.deepEqual(
      own.map((target) => servers.includes(target)),
      [false, false, true],
    );
    assert.doesNotMatch(readFileSync(`/proc/${run.server()}/environ`, "utf8"), /LD_PRELOAD/);
  });

  it("keeps its pipes blocking while the server runs compilers", async (t) => {
    const run = watch(t, [program, "flags"], { HIPTS_CACHE_DIR: folderWith(t) });
    assert.deepEqual(await run.ended(), { status: 0, stdout: "0\n", stderr: "" });
  });

  it("gets the runtime's messages where its standard error leads now", async () => {
    const { stdout, stderr } = await execute(program, ["redirect"]);
    assert.match(stdout, /^hipts: Kernel store.*illegal address/);
    assert.equal(stderr, "");
  });

  it("keeps each SIGSEGV handler that it installs or restores, for its host code alone", async () => {
    const expected = [
      "before: kernel 700, handler 1",
      "after: kernel 700, handler 2",
      "restored: kernel 700, handler 1",
    ];
    assert.equal((await execute(program, ["handlers"])).stdout, `${expected.join("\n")}\n`);
  });

  it("can make calls and exit from a signal handler that interrupts a wait", async (t) => {
    const run = watch(t, [program, "exit-in-handler"]);
    await run.ready();
    run.child.kill("SIGTERM");
    assert.deepEqual(await run.ended(), { status: 5, stdout: "ready\n0\n", stderr: "" });
  });

  for (const [signal, mode] of [
    ["SIGKILL", "hold"],
    ["SIGKILL", "wait"],
    ["SIGINT", "wait"],
  ]) {
    it(`takes its server with it when its group gets ${signal} (${mode})`, async (t) => {
      const run = watch(t, [program, mode]);
      await run.ready();
      assert.ok(run.server() > 0);
      process.kill(-run.child.pid, signal);
      assert.deepEqual(await run.ended(), { status: signal, stdout: "ready\n", stderr: "" });
      await run.nothingIsLeft();
    });
  }

  it("loses its server when it becomes another program", async (t) => {
    const run = watch(t, [program, "exec"]);
    await run.ready();
    await run.nothingIsLeft();
    assert.equal(run.child.exitCode, null);
  });

  for (const victim of ["program", "server"]) {
    it(`leaves no compiler and no temporary file when the ${victim} is killed during a build`, async (t) => {
      const run = watch(t, [program, "once"], { HIPTS_CACHE_DIR: folderWith(t) });
      await until(() => run.hasTemporaryFiles() && run.others().length > 1);
      process.kill(victim === "program" ? run.child.pid : run.server(), "SIGKILL");
      await run.ended();
      await run.nothingIsLeft();
    });
  }

  for (const [mode, stdout] of [
    ["wait", "ready\n3\n"],
    ["hold", "ready\n-3\n"],
  ]) {
    it(`gets an error and a message when its server is killed (${mode})`, async (t) => {
      const run = watch(t, [program, mode]);
      await run.ready();
      process.kill(run.server(), "SIGKILL");
      run.child.stdin.end();
      const ended = await run.ended();
      assert.deepEqual([ended.status, ended.stdout], [0, stdout]);
      assert.match(ended.stderr, /^hipts: The runtime's server \(process \d+\) has ended/);
    });
  }

  it("goes on after being stopped again and again, so that it is often late for the server's jobs", async (t) => {
    const run = watch(t, [program, "jobs"]);
    await run.ready();
    for (let stop = 0; stop < 60; stop++) {
      run.child.kill("SIGSTOP");
      await setTimeout(15);
      run.child.kill("SIGCONT");
      await setTimeout(2);
    }
    run.child.kill("SIGTERM");
    assert.deepEqual(await run.ended(), { status: 0, stdout: "ready\n7\n", stderr: "" });
  });

  it("does not count the building of a kernel in the time between events", async (t) => {
    const { stdout } = await execute(program, ["events"], { env: { HIPTS_CACHE_DIR: folderWith(t) } });
    const [betweenEvents, onHost] = stdout.split(" ").map(Number);
    assert.ok(betweenEvents >= 0 && betweenEvents < onHost / 2, stdout);
  });

  it("is told why its devices cannot be opened", async () => {
    const { stdout, stderr } = await execute(program, ["once"], { env: { HIPTS_CPU_THREADS: "many" } });
    assert.equal(stdout, "-3\n");
    assert.match(stderr, /^hipts: HIPTS_CPU_THREADS.*many/);
  });

  it("is checked as it is, with the lines of its host code", async () => {
    const { status, stderr } = await execute(program, ["overrun"], { env: { HIPTS_CHECK: "1" } });
    const lines = readFileSync(source("lifecycle.cu"), "utf8").split("\n");
    assert.equal(status, 66);
    assert.match(
      stderr,
      new RegExp(`allocated at .*lifecycle.cu:${lines.findIndex((line) => line.endsWith("// allocation")) + 1}\\b`),
    );
  });

  for (const [title, words] of [
    ["", [program]],
    [", under hipts run", [...hiptsRun, "--"]],
  ]) {
    it(`ends when the reader of the runtime's messages leaves${title}`, async (t) => {
      const env = { ...process.env, HIPTS_CHECK: "1", HIPTS_LOG: "1" };
      const child = spawn(words[0], [...words.slice(1), "overrun"], { env, stdio: ["ignore", "ignore", "pipe"] });
      t.after(() => child.kill("SIGKILL"));
      await once(child.stderr, "data");
      child.stderr.destroy();
      assert.deepEqual(await once(child, "exit"), [null, "SIGPIPE"]);
    });
  }

  it("can be stopped in gdb for long, and a kernel's fault stops there", needsProgram("gdb"), async () => {
    const script = ["tbreak cudaMemcpy", "run redirect", "shell sleep 1.5", "continue", "backtrace 1", "continue"];
    const args = [
      "-batch",
      "-nx",
      "-iex",
      "set breakpoint pending on",
      ...script.flatMap((line) => ["-ex", line]),
      program,
    ];
    const { stdout } = await execute("gdb", args, { env: { DEBUGINFOD_URLS: "" } });
    assert.match(
      stdout,
      /breakpoint 1[\s\S]*"hipts-worker" received signal SIGSEGV[\s\S]*illegal address[\s\S]*exited normally/,
    );
  });

  describe("under hipts run", () => {
    it("can start itself again, and fork before its first call", async (t) => {
      assert.equal((await watch(t, [...hiptsRun, "--", "again"]).ended()).stdout, "first 1\n7\nfirst 2\n");
      assert.equal((await watch(t, [...hiptsRun, "--", "fork-first"]).ended()).stdout, "child 1\nparent 2\n");
    });

    it("keeps its pipes blocking", async (t) => {
      assert.equal((await watch(t, [...hiptsRun, "--", "flags"]).ended()).stdout, "0\n");
    });

    it("ends when the command is killed", async (t) => {
      const run = watch(t, [...hiptsRun, "--", "wait"]);
      await run.ready();
      assert.equal(run.others().length, 1);
      run.child.kill("SIGKILL");
      await run.nothingIsLeft();
    });

    it("has the descriptors that the command was given, and no others", async (t) => {
      const run = watch(t, ["sh", "-c", 'exec "$@" 5</dev/zero', "sh", ...hiptsRun, "--", "hold"]);
      await run.ready();
      assert.deepEqual(descriptorsOf(run.others()[0]), ["0", "1", "2", "5"]);
    });
  });
});
