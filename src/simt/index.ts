// The compiler's entry points. Loading them all takes longer than a cached start, so import this only on a miss.
export { describeIr } from "./ir/debug-info.js";
export { parseModule } from "./ir/parse.js";
export { processors } from "./lower/vector/variant.js";
export { optimiserArguments, prepareModule } from "./prepare/index.js";
export { SimtProgram } from "./program.js";
