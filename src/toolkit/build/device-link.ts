// Links the relocatable device code of several objects into one whole image, as `nvcc -dlink` does.
//
// An object with relocatable code leaves two symbols undefined: the image that it registers, and a word for the handle
// that registering gives. The device link makes one more object, which defines that pair for all of its inputs.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HipError } from "../../base/errors.js";
import { ByteReader } from "../../codeobject/bytes.js";
import { ElfFile } from "../../codeobject/elf.js";
import { readableName } from "../../codeobject/readable-names.js";
import type { CompiledModule } from "../../compiler/contract.js";
import { irOfImage, moduleOfImage, readImageHeader, writeImage } from "../../compiler/images.js";
import { runTool, runToolOrThrow, toolFailure } from "../../compiler/run-tool.js";
import { withScratchDirectory } from "../../compiler/scratch.js";
import { type Clang, llvmTool } from "../../compiler/toolchains/clang.js";
import { imageAlignment, relocatableSection } from "./embed.js";
import { type LinkInput, nameInputs, writeInputs } from "./link.js";

export interface DeviceLink extends LinkInput {
  /** Undefined if no input had relocatable code. The object then defines nothing. */
  readonly module: CompiledModule | undefined;
  readonly warpSize: 32 | 64;
}

const imageSymbol = /^__hip_fatbin_[0-9a-f]+$/;
const handleSymbol = /^__hip_gpubin_handle_[0-9a-f]+$/;

export async function linkDeviceCode(clang: Clang, objects: readonly LinkInput[]): Promise<DeviceLink> {
  const files = objects.map(({ path, output }) => ({ path, elf: new ElfFile(new ByteReader(output, path)) }));
  const images = files.flatMap(({ path, elf }) => relocatableImages(elf).map((output) => ({ path, output })));
  const wanted = files.flatMap(({ elf }) => elf.symbols().flatMap(({ name, section }) => (section === 0 ? name : [])));
  const image = await linkImages(clang, images);
  return {
    path: "the linked device code",
    output: await defineSymbols(clang, image ?? Buffer.alloc(0), [...new Set(wanted)]),
    module: image && (await moduleOfImage(readImageHeader(image), () => image)),
    warpSize: image ? readImageHeader(image).warpSize : 32,
  };
}

/** An object that `ld -r` made from several has all of their images. */
function relocatableImages(elf: ElfFile): Uint8Array[] {
  const images: Uint8Array[] = [];
  for (const { data } of elf.sections.filter(({ name }) => name === relocatableSection)) {
    for (let rest = data.bytes; rest.length > 0; ) {
      const { bytes } = readImageHeader(rest);
      images.push(rest.subarray(0, bytes));
      rest = rest.subarray(bytes);
    }
  }
  return images;
}

async function linkImages(clang: Clang, images: readonly LinkInput[]): Promise<Buffer | undefined> {
  const headers = images.map(({ output }) => readImageHeader(output));
  const [first] = headers;
  if (!first) return undefined;
  const odd = images[headers.findIndex(({ warpSize }) => warpSize !== first.warpSize)];
  if (odd) {
    const message = `${images[0]?.path} and ${odd.path} were compiled for architectures with different warp sizes`;
    throw new HipError("hipErrorInvalidSource", "compile", message);
  }
  const modules = await Promise.all(
    images.map(async ({ path, output }) => ({ path, output: await irOfImage(output) })),
  );
  const capability = Math.max(...headers.map((header) => header.capability));
  return writeImage(await linkIr(clang, modules), { warpSize: first.warpSize, capability, isRelocatable: false });
}

async function linkIr(clang: Clang, modules: readonly LinkInput[]): Promise<Uint8Array> {
  if (modules.length === 1 && modules[0]) return modules[0].output;
  return withScratchDirectory(async (scratch) => {
    const inputs = await writeInputs(scratch, modules, ".ll");
    const { status, stdout, stderr } = await runTool(llvmTool(clang, "llvm-link"), ["-S", ...inputs]);
    if (status === 0) return stdout;
    const symbol = /'(.+)': symbol multiply defined/.exec(stderr)?.[1];
    if (!symbol) throw toolFailure("Cannot link the program's device code", nameInputs(stderr, scratch, modules));
    const message = `${readableName(symbol)} is defined for the device in more than one file`;
    throw new HipError("hipErrorInvalidSource", "compile", message);
  });
}

/**
 * An object with the image and one word for its handle, under each of the wanted names for those. The names are weak,
 * so that a later device link of the same objects can take the place of this one.
 */
function defineSymbols(clang: Clang, image: Uint8Array, wanted: readonly string[]): Promise<Uint8Array> {
  const labels = (pattern: RegExp): string[] =>
    wanted.filter((name) => pattern.test(name)).flatMap((name) => [`.weak ${name}`, `.hidden ${name}`, `${name}:`]);
  const assembly = [
    ...['.section .hip_fatbin,"a"', `.balign ${imageAlignment}`, ...labels(imageSymbol), '.incbin "image"'],
    ...[".bss", ".balign 8", ...labels(handleSymbol), ".zero 8"],
    '.section .note.GNU-stack,"",%progbits\n',
  ];
  return withScratchDirectory(async (scratch) => {
    await writeFile(join(scratch, "image"), image);
    const args = ["-c", "-x", "assembler", "-", "-o", "linked.o"];
    await runToolOrThrow(clang.path, args, { input: assembly.join("\n"), cwd: scratch });
    return readFile(join(scratch, "linked.o"));
  });
}
