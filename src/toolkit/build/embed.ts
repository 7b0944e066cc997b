// Puts a file's device code into its host object, and makes the object register its kernels early.
//
// clang could embed the code itself, but then the host's pass would have to wait for the device's.
import { roundUp } from "../../base/numbers.js";
import { readImageHeader } from "../../compiler/images.js";
import {
  type EditedSection,
  ObjectFile,
  type ObjectSymbol,
  readRelocations,
  SectionFlag,
  SectionType,
  writeRelocations,
} from "./object-file.js";

/** Holds relocatable images, one after another. A linker leaves it out of executables and shared libraries. */
export const relocatableSection = ".hipts_relocatable";
export const imageAlignment = 64;

/** Programs may give their own constructors priorities from 101 on, and a lower number runs earlier. */
const registrationSection = ".init_array.00100";
const pointerBytes = 8;

/** `name` is for messages. */
export function withDeviceCode(hostObject: Uint8Array, image: Buffer, name: string): Buffer {
  const object = new ObjectFile(hostObject, name);
  const symbols = object.symbols();
  if (readImageHeader(image).isRelocatable) {
    const [type, flags] = [SectionType.data, SectionFlag.exclude];
    object.add({ name: relocatableSection, type, flags, alignment: 1, data: image });
  } else replacePlaceholder(object, symbols, image);
  registerFirst(object, symbols);
  // clang gives each file a symbol of this kind, which would stop a program from holding one file twice.
  const identity = symbols.findIndex((symbol) => symbol.name.startsWith("__hip_cuid_"));
  if (identity >= 0) object.makeWeakAndHidden(identity);
  return object.toBytes();
}

/**
 * Points the wrapper that is passed to `__hipRegisterFatBinary` at the image. The image goes after the placeholder that
 * clang was given, and not over it, because AddressSanitizer forbids the bytes that follow that one.
 */
function replacePlaceholder(object: ObjectFile, symbols: readonly ObjectSymbol[], image: Buffer): void {
  const index = object.sections.findIndex(({ name }) => name === ".hip_fatbin");
  // A file with no kernels and no device variables registers nothing.
  if (index < 0) return;
  const section = object.section(index);
  const start = roundUp(section.data.length, imageAlignment);
  section.data = Buffer.concat([Buffer.concat([section.data], start), image]);
  object.setAlignment(section, imageAlignment);
  for (const table of relocationTables(object, ".hipFatBinSegment")) {
    const moved = readRelocations(table).map((relocation) => {
      const target = symbols[relocation.symbol];
      return target?.section === index ? { ...relocation, addend: BigInt(start - target.value) } : relocation;
    });
    table.data = writeRelocations(moved);
  }
}

/** clang lists the function that registers a file's kernels after that file's constructors, which may launch them. */
function registerFirst(object: ObjectFile, symbols: readonly ObjectSymbol[]): void {
  const registration = symbols.find(({ name }) => name === "__hip_module_ctor");
  if (!registration) return;
  for (const table of relocationTables(object, ".init_array")) {
    const entries = readRelocations(table);
    const entry = entries.find(({ symbol, addend }) => {
      const target = symbols[symbol];
      return target?.section === registration.section && target.value + Number(addend) === registration.value;
    });
    if (!entry) continue;
    const others = entries.filter((other) => other !== entry);
    table.data = writeRelocations(
      others.map((other) => (other.offset > entry.offset ? { ...other, offset: other.offset - pointerBytes } : other)),
    );
    const list = object.targetOf(table);
    list.data = list.data.subarray(pointerBytes);
    const appliesTo = object.add({
      name: registrationSection,
      type: SectionType.constructors,
      flags: SectionFlag.allocate | SectionFlag.write,
      alignment: pointerBytes,
      data: Buffer.alloc(pointerBytes),
    });
    object.add({
      name: `.rela${registrationSection}`,
      type: SectionType.relocations,
      flags: SectionFlag.infoIsIndex,
      alignment: pointerBytes,
      data: writeRelocations([{ ...entry, offset: 0 }]),
      appliesTo,
    });
  }
}

function relocationTables(object: ObjectFile, sectionName: string): EditedSection[] {
  return object.sections.filter(
    (section) => section.type === SectionType.relocations && object.targetOf(section).name === sectionName,
  );
}
