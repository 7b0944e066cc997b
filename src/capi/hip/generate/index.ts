// The files that scripts/generate-host-api.js writes, and that a test compares with what is there.

import { generatedHeaders } from "./headers.js";
import { mergedTypesSource } from "./merged-types.js";
import { unsupportedPage } from "./unsupported.js";

/** Each file's text, by its path in the package. */
export function generatedFiles(): Record<string, string> {
  const headers = Object.entries(generatedHeaders()).map(([name, text]) => [
    `include/hipts/host/generated/${name}`,
    text,
  ]);
  return {
    ...Object.fromEntries(headers),
    "src/names/abi/generated-merged.ts": mergedTypesSource(),
    "docs/unsupported-functions.md": unsupportedPage(),
  };
}
