// scripts/bundle.js replaces what `tsc` makes of this file. src/base/bundle.ts says why.
export * from "../algorithms/index.js";
