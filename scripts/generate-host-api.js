// Writes the headers and the list of unsupported functions that come from the tables of the C APIs. Build first.
import { writeFileSync } from "node:fs";
import { generatedFiles } from "#internal/capi/hip/generate/index.js";

for (const [path, text] of Object.entries(generatedFiles()))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
