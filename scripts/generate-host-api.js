// Writes the headers that are generated from the table of HIP's C API. Build first.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generatedHeaders, hostIncludeDirectory } from "#internal/capi/hip/generate.js";

for (const [name, text] of Object.entries(generatedHeaders())) writeFileSync(join(hostIncludeDirectory, name), text);
