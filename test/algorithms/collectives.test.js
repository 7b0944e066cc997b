import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { Communicator } from "hipts/collectives";
import { NcclTransport } from "#internal/libraries/vendor/nccl.js";
import { needsCpu, onEachDevice } from "../support/devices.js";
import { launchers, needsLauncher } from "../support/mpi.js";

const rank = [process.execPath, fileURLToPath(new URL("rank.js", import.meta.url))];

function run([command, ...args], settings = {}) {
  const env = { ...process.env, HIPTS_CPU_THREADS: "1", ...settings };
  const { stdout, stderr, signal } = spawnSync(command, args, { env, encoding: "utf8", timeout: 100_000 });
  assert.equal(signal, null, "It has not hung");
  return { lines: stdout.trim().split("\n").sort(), stderr };
}

onEachDevice("collectives", (test, id) => {
  test("with no launcher, there is one rank", () => {
    assert.deepEqual(run([...rank, id]), { lines: ["rank 0 of 1"], stderr: "" });
  });

  test(
    "run through the vendor's library",
    { skip: id.startsWith("cpu") && "only a GPU has one" },
    async (device, t) => {
      const { context } = device.defaultStream.queue;
      const transport = await NcclTransport.join(context, { rank: 0, size: 1, share: async () => {} }).catch(
        (error) => {
          if (!error.message.startsWith("Collectives among GPUs need")) throw error;
        },
      );
      if (transport === undefined) return t.skip("it is not installed");
      const communicator = new Communicator(context, transport);
      const [sent, received] = [await device.upload(Float32Array.of(1, 2, 3)), device.alloc("f32", 3)];
      communicator.send(communicator.allGather(communicator.reduceScatter(sent, "average")), 0);
      communicator.receive(received, 0);
      communicator.broadcast(communicator.allReduce(received));
      assert.deepEqual([...(await received.read())], [1, 2, 3]);
      await communicator.dispose();
    },
  );
});

for (const [name, launcher] of Object.entries(launchers)) {
  describe(`collectives under ${name}`, { skip: needsCpu.skip || needsLauncher(launcher).skip }, () => {
    const launch = (count, ...words) => [...launcher.words.split(" "), "-n", `${count}`, ...rank, "cpu", ...words];

    it("work among three processes", () => {
      const { lines, stderr } = run(launch(3));
      assert.deepEqual(lines, ["rank 0 of 3", "rank 1 of 3", "rank 2 of 3"], stderr);
    });

    it("give an error when a rank has exited", () => {
      const { lines, stderr } = run(launch(2, "exit"));
      assert.deepEqual(lines, ["noticed"], stderr);
    });

    it("give both ranks errors when the work of one has failed", () => {
      const { lines, stderr } = run(launch(2, "poison"));
      assert.deepEqual(lines, ["noticed", "noticed"], stderr);
    });

    it("end when a rank is killed", () => {
      const { lines, stderr } = run(launch(2, "kill"), { HIPTS_RANK_TIMEOUT: "10" });
      assert.match(`${lines} ${stderr}`, /noticed|signal 9|Killed/);
    });
  });
}
