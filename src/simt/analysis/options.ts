// The floating-point options that a module was built with. include/hipts/cpu/options.h defines a function for each.
import type { IrModule } from "../ir/model.js";

/** Only passes before `choose-inlining` can ask, as that removes the functions which no kernel calls. */
export function hasOption(
  { functions }: IrModule,
  name: "flushes_subnormals" | "divides_fast" | "never_fuses",
): boolean {
  return functions.has(`__hipts_option_${name}`);
}
