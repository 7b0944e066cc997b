// The last steps of a driver: the device link, and then an archive, a shared library or an executable.
import { rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { elfMagic } from "../../codeobject/elf.js";
import { digestOf, isFile } from "../../compiler/cache/index.js";
import { createCpuCompiler } from "../../compiler/clang/index.js";
import { systemFolders } from "../../compiler/toolchains/libraries.js";
import { linkDeviceCode } from "../build/device-link.js";
import { relocatableSection } from "../build/embed.js";
import { linkError, vendorLibraryOf } from "../build/errors.js";
import { foldersIn } from "../build/flags.js";
import type { LinkInput } from "../build/link.js";
import { isSdkIncludeFolder } from "../build/sources.js";
import { prepareToolkit } from "../folder/index.js";
import { archiveMembers } from "./archives.js";
import { isLinkOption } from "./host-options.js";
import type { Argument } from "./invocation.js";
import { announce, runStep, type Session, writeOutput } from "./session.js";
import { readInput } from "./words.js";

/** In `args`, each source has been replaced by its object. */
export async function writeDeviceLink(session: Session, args: readonly Argument[], output: string): Promise<void> {
  if (announce(session, ["hipts", "device-link", "-o", output])) await deviceLink(session, objectsOf(args), output);
}

export async function writeArchive(
  session: Session,
  args: readonly Argument[],
  scratch: string,
  output: string,
): Promise<void> {
  const { archiver, archiverWords, driver, isDryRun } = session.invocation;
  // hipcc's archive is ready for a plain linker. nvcc's is device-linked later, with whatever else needs it.
  const linked = driver === "hipcc" ? await implicitDeviceLink(session, objectsOf(args), scratch) : [];
  if (!isDryRun) rmSync(output, { force: true });
  const files = args.flatMap((each) => (each.kind === "file" ? each.path : []));
  runStep(session, archiver, ["qcs", ...archiverWords, output, ...linked, ...files]);
}

export async function writeProgram(
  session: Session,
  args: readonly Argument[],
  scratch: string,
  output: string,
): Promise<void> {
  const { invocation, toolkit, host, clang } = session;
  await prepareToolkit(toolkit);
  const own = args.flatMap((each) => withOwnLibraries(session, each));
  const objects = invocation.isDryRun ? [] : objectsOf(own);
  const inputs = own.flatMap((each) => (each.kind === "file" ? each.path : isLinkOption(each.words) ? each.words : []));
  const isPartial = inputs.includes("-r");
  const runtime = invocation.linksRuntime && !isPartial ? [runtimeLibrary[invocation.driver]] : [];
  // nvcc lets static libraries come in any order. Not every linker allows one group within another.
  const groups = invocation.driver === "nvcc" && !inputs.some((word) => /--start-group|-\(/.test(word));
  const words = [
    // Ours is the first folder, so that no vendor's library of the same name is found.
    `-L${toolkit.lib}`,
    ...(invocation.driver === "hipcc" && invocation.isVerbose ? ["-v"] : []),
    ...(invocation.linksDeviceCode && !isPartial ? await implicitDeviceLink(session, objects, scratch) : []),
    ...(groups ? ["-Wl,--start-group", ...inputs, "-Wl,--end-group"] : inputs),
    ...(isPartial ? [] : [...runtime, ...host.libraries, "-lrt", "-lpthread", "-ldl"]),
  ];
  runStep(session, host.path, [...words, "-o", output], (log) => {
    const error = linkError(clang, log);
    if (error.kind === "unsupported") throw error;
  });
}

const runtimeLibrary = { nvcc: "-lcudart_static", hipcc: "-lamdhip64" };

/**
 * Puts our library in the place of a vendor's that is named by its path. A vendor's library that we lack is left out,
 * since a build often names one that the program never calls.
 */
function withOwnLibraries({ toolkit }: Session, argument: Argument): Argument[] {
  const name =
    argument.kind === "file" ? installedLibraryName(argument.path) : argument.words[0] === "-l" && argument.words[1];
  if (!name) return [argument];
  const isOurs = [".so", ".a"].some((extension) => isFile(join(toolkit.lib, `lib${name}${extension}`)));
  if (isOurs) return [{ kind: "option", words: ["-l", name] }];
  return isVendorLibrary(name) ? [] : [argument];
}

/** Undefined unless the file is a library in a vendor's SDK or in the system's folders, and so not the project's own. */
function installedLibraryName(path: string): string | undefined {
  const folder = resolve(dirname(path));
  const isInSdk = ["../include", "../../include"].some((include) => isSdkIncludeFolder(join(folder, include)));
  return isInSdk || systemFolders().includes(folder) ? /^lib(.+)\.(a|so[.\d]*)$/.exec(basename(path))?.[1] : undefined;
}

/** A project's own library may have a name that begins as a vendor's does, such as `cublas_helpers`. */
function isVendorLibrary(name: string): boolean {
  return vendorLibraryOf(name) !== undefined && /^(nvidia-ml|[A-Za-z]+(_static)?)$/.test(name);
}

/** The objects that a link may take from its inputs, with every member of each static library. */
function objectsOf(args: readonly Argument[]): LinkInput[] {
  const words = args.flatMap((each) => (each.kind === "file" ? each.path : linkerWords(each.words)));
  const folders = [...words.flatMap((word) => /^-L(.+)/s.exec(word)?.[1] ?? []), ...foldersIn("LIBRARY_PATH")];
  const pathOf = (word: string): string | undefined => {
    const name = /^-l(.+)/s.exec(word)?.[1];
    if (name === undefined) return word;
    const names = name.startsWith(":") ? [name.slice(1)] : [`lib${name}.so`, `lib${name}.a`];
    return folders.flatMap((folder) => names.map((each) => join(folder, each))).find(isFile);
  };
  const paths = words.flatMap((word) => pathOf(word) ?? []).filter((path) => !/\.so[.\d]*$/.test(path) && isFile(path));
  return [...new Set(paths)].flatMap((path) => {
    const output = readInput(path);
    return (archiveMembers(path, output) ?? [{ path, output }]).filter((object) => holds(object, elfMagic, 4));
  });
}

/** An option as the words that the linker sees, with a library's or a folder's name joined to its flag. */
function linkerWords([name = "", value = ""]: readonly string[]): string[] {
  if (name.startsWith("-Wl,")) return name.split(",").slice(1);
  return name === "-Xlinker" ? [value] : /^-[lL]/.test(name) ? [name + value] : [];
}

function holds({ output }: LinkInput, text: string, within = output.length): boolean {
  return Buffer.from(output.buffer, output.byteOffset, Math.min(within, output.length)).includes(text);
}

/** Resolves with the object of a device link, if any input needs one. */
async function implicitDeviceLink(session: Session, objects: readonly LinkInput[], scratch: string): Promise<string[]> {
  if (!objects.some((object) => holds(object, relocatableSection))) return [];
  const output = join(scratch, "device-link.o");
  await deviceLink(session, objects, output);
  return [output];
}

async function deviceLink({ clang }: Session, objects: readonly LinkInput[], output: string): Promise<void> {
  const relocatable = objects.filter((object) => holds(object, relocatableSection));
  const distinct = new Map(relocatable.map((object) => [digestOf(object.output), object]));
  const linked = await linkDeviceCode(clang, [...distinct.values()]);
  // This refuses a call of a function that no input defines, and whatever else cannot run.
  if (linked.module) await createCpuCompiler({ warpSize: linked.warpSize, laneByLane: false }).plan(linked.module);
  writeOutput(output, linked.output);
}
