// The server that libhipts.so starts at a program's first call. native/library/spawn.c gives it its arguments.
import { writeSync } from "node:fs";
import { keepStandardStreamsBlocking } from "../base/standard-streams.js";
import { digestOfOwnCode } from "../compiler/cache/own-code.js";

keepStandardStreamsBlocking();
const [libraryFolder = "", buildDigest] = process.argv.slice(3);

if (buildDigest === digestOfOwnCode("libraries")) {
  // Some of the modules that this loads look at the standard streams as they are loaded.
  void import("./serve.js").then(({ serveParent }) => serveParent(libraryFolder));
} else {
  const advice = "Run the program with `hipts exec`, which builds them again";
  writeSync(2, `hipts: The libraries in ${libraryFolder} are from another version of hipts. ${advice}\n`);
  process.exitCode = 1;
}
