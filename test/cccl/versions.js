// The versions of CCCL that are tested besides the usual one. `scripts/setup.js --tests` installs them.
import { existsSync } from "node:fs";
import { needs } from "../support/compilers.js";

const newest = process.env.HIPTS_TEST_NEW_CCCL;

export const otherVersions = [
  { title: "version 3.2", prefix: newest, needs: needs("CCCL 3.2", newest) },
  { title: "Debian's version", prefix: "/usr", needs: needs("libcub-dev", existsSync("/usr/include/cub")) },
];
