// Formats the C and C++ sources with clang-format 19, or with --check fails if any would change.
import { execFileSync, spawnSync } from "node:child_process";

const patterns = ["*.c", "*.h", "*.cpp", "*.cu", "*.hip", "include/*", ":!test/conformance", ":!test/dialect"];
const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...patterns]);
const files = listed.toString().split("\0").filter(Boolean);
const mode = process.argv.includes("--check") ? ["--dry-run", "--Werror"] : ["-i"];

const { status, error } = spawnSync("clang-format-19", [...mode, ...files], { stdio: "inherit" });
if (error) throw error;
process.exitCode = status;
