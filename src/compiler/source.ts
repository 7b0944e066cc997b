// What hipts puts around a user's source: its macros, its name, and requests for template instances.
import { HipError, invalidValue } from "../base/errors.js";
import type { Outline } from "../simt/ir/outline.js";
import type { CompileRequest } from "./contract.js";

const headerSetting = /^(NDEBUG$|_|HIP|CUDA_)/;
const instancePrefix = "__hipts_instance_";

/** A directive after which messages and `__FILE__` speak of line 1 of `name`. */
export function lineDirective(name: string): string {
  const escaped = name.replaceAll(/[\\"]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  return `#line 1 "${escaped}"\n`;
}

/** `-D` arguments, for the macros that configure the headers which come before the source. */
export function defineArguments({ defines }: CompileRequest): string[] {
  const settings = Object.entries(defines).filter(([name]) => headerSetting.test(name));
  return settings.map(([name, value]) => `-D${name}=${value}`);
}

/** What follows those headers: the other macros, whose names they may use for something else, and the source. */
export function definedSource({ defines, name, text }: CompileRequest): string {
  const own = Object.entries(defines).filter(([macro]) => !headerSetting.test(macro));
  // The comment keeps a value's last backslash from joining the next line to it.
  const directives = own.map(([macro, value]) => `#define ${macro} ${value} /**/\n`);
  return `${lineDirective("defines")}${directives.join("")}${lineDirective(name)}${text}\n\n`;
}

/** The name of a requested instance, once it is known to be nothing but a name. */
export function checkedInstanceName(spelling: string): string {
  const name = spelling.trim().replace(/^&\s*/, "");
  const isName = /^[\p{L}_:][^;{}#"\\\p{Cc}]*$/u.test(name) && !/\/[/*]/.test(name);
  if (!isName) throw invalidValue("kernels", 'the name of a kernel, such as "axpy<float>"', spelling);
  return name;
}

/** The text to give clang: the user's source under its own name, then a function that names each instance. */
export function sourceForClang(request: CompileRequest): string {
  const requests = request.kernels.map((spelling, index) => {
    // clang 19 lets no device function name a kernel, but it may use a constant that does.
    const constant = `constexpr auto __hipts_address_${index} = &${checkedInstanceName(spelling)};`;
    const head = `extern "C" __attribute__((device, used, nodebug)) void* ${instancePrefix}${index}()`;
    return `${lineDirective(`kernels[${index}]`)}${constant}\n${head} { return (void*)__hipts_address_${index}; }\n`;
  });
  return definedSource(request) + requests.join("");
}

/**
 * Reads each instance's symbol from the IR of `sourceForClang`. The functions that name them begin with
 * `__hipts_instance_`; nothing calls them.
 */
export function instancesInIr({ functions }: Outline, kernels: readonly string[]): Map<string, string> {
  const entries = kernels.map((spelling, index): [string, string] => {
    const [symbol] = functions.find(({ name }) => name === instancePrefix + index)?.references() ?? [];
    if (symbol === undefined) throw notAKernel(spelling);
    return [spelling, symbol];
  });
  return new Map(entries);
}

export function notAKernel(spelling: string): HipError {
  return new HipError("hipErrorNotFound", "not-found", `kernels: ${spelling} is not a kernel`);
}
