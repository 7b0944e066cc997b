// Writes the files that come from the tables of the C APIs. Build first, and again afterwards, since one is source.
import { writeFileSync } from "node:fs";
import { generatedFiles } from "#internal/capi/hip/generate/index.js";

for (const [path, text] of Object.entries(generatedFiles()))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
