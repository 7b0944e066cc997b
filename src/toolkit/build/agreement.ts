// Refuses what the host's pass and the device's pass would understand differently.

import { unsupported } from "../../base/errors.js";
import { ByteReader } from "../../codeobject/bytes.js";
import { ElfFile } from "../../codeobject/elf.js";
import { briefName, readableName } from "../../codeobject/readable-names.js";
import type { ModuleDescription, ValueType } from "../../codeobject/signature.js";
import type { LinkInput } from "./link.js";

/** A whole string in the object that is a mangled name with a lambda's type in it. */
const lambdaKernelName = /(?<=\0)_Z[\w.$]*Ul[\w.$]*?E\d*_[\w.$]*(?=\0)/g;

/**
 * A lambda is known by its number within its function, so one that only one pass sees shifts those after it, and the
 * host would launch the wrong kernel or none.
 */
export function checkLambdas(object: LinkInput, { kernels }: ModuleDescription): void {
  const symbols = new Set(kernels.map(({ symbol }) => symbol));
  const missing = registeredNames(object)
    .match(lambdaKernelName)
    ?.find((symbol) => !symbols.has(symbol));
  if (missing === undefined) return;
  throw unsupported(
    `${object.path}: the kernel ${readableName(missing)} takes a lambda that has another name on the ` +
      "device. Its function holds a lambda that only one side sees: move that out of the test of __CUDA_ARCH__",
  );
}

/** The object's string constants, among which are the device's names for the kernels that it registers. */
function registeredNames({ path, output }: LinkInput): string {
  const strings = new ElfFile(new ByteReader(output, path)).sections.filter(({ name }) => name === ".rodata.str1.1");
  return strings.map(({ data }) => `\0${new TextDecoder().decode(data.bytes)}`).join("");
}

/** A `long double` is a `double` on the device, and larger on the host. */
export function checkLongDoubles(path: string, { kernels, globals }: ModuleDescription): void {
  const shared = [
    ...kernels.flatMap(({ name, parameters }) =>
      parameters.map((each) => ({ what: `parameter ${each.name} of kernel ${briefName(name)}`, type: each.type })),
    ),
    ...globals.map(({ name, type }) => ({ what: `variable ${name}`, type })),
  ];
  const seen = new Set<ValueType>();
  const culprit = shared.find(({ type }) => holdsLongDouble(type, seen));
  if (!culprit) return;
  throw unsupported(`${path}: the ${culprit.what} holds a long double, which has another size on the device`);
}

function holdsLongDouble(type: ValueType | undefined, seen: Set<ValueType>): boolean {
  if (type === undefined || seen.has(type)) return false;
  seen.add(type);
  if (type.kind === "pointer") return holdsLongDouble(type.pointee, seen);
  if (type.kind === "array") return holdsLongDouble(type.element, seen);
  if (type.kind === "struct") return type.fields.some((field) => holdsLongDouble(field.type, seen));
  return type.name === "long double";
}
