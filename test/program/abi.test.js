// Compares our headers and libraries with the vendors', using the system's gcc.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { includeDirectory } from "#internal/base/package.js";
import { statuses } from "#internal/base/statuses.js";
import { Declarations } from "#internal/capi/bridge/declarations.js";
import { libraryFileName, runtimeLibraries } from "#internal/capi/library.js";
import { withScratchDirectory } from "#internal/compiler/scratch.js";
import { plainName } from "#internal/names/abi/api.js";
import { hasTag, isRecord } from "#internal/names/abi/type-notation.js";
import { needsCpu } from "../support/devices.js";
import { libraries, needsFile, outputOfTool } from "./vendors.js";

const ours = ["-I", includeDirectory, "-I", join(includeDirectory, "compat")];
const theirs = (include) => ["-I", include, "-D__HIP_PLATFORM_AMD__"];
const includesOf = (headers) => headers.map((header) => `#include <${header}>\n`).join("");

/** The headers that can be had are those of HIP 7.1, and we follow 6.3 where that has changed. */
const changedSinceHip6 =
  /HIP_MEMSET_NODE_PARAMS|hipDrvGraph\w*MemsetNode|hipLaunchAttribute(Value|_st|\b)|hipLibraryLoad/;
/** These are in headers that are not compared, or the vendor's enum has no name. */
const elsewhere = /R0000|hip(Ext|Hcc)ModuleLaunchKernel|hipBasicStatus|hipCreateChannelDesc/;

/** Some of its bytes hold the fields that CUDA 12 had. */
const borrowed = /^cudaDeviceProp\.reserved$/;

const isExcepted = (label) => [changedSinceHip6, elsewhere, borrowed].some((pattern) => pattern.test(label));
/** Include guards and attributes, the names of parameters, and the tags of structs that are defined inside a union. */
const notOfTheApi =
  /_H$|DEPRECATED|_API$|DEFINED$|^CUDART|^(cuda|hip)Version$|^(CUDA_name|hip_error|hipError|cuMask|cuMaskSize|hipBinOut)$|MemOp\w+Params_s?t$/;
/** What serves only the vendors' own tools, and texture references. */
const notExported =
  /^(cudbg|amd_dbgapi|__nvrtc|__cudaGetProcAddress|__hip(GetPCH|RegisterSurface|RegisterTexture)|hipGetCmdName)/;

/** The path of each field, through the structs and unions that are defined in place. */
function fieldsOf(type, prefix = "") {
  return type.fields.flatMap(({ name, type: inner }) => {
    if (inner.name === "bit" || inner.name === "cuda12int") return [];
    return isRecord(inner) ? fieldsOf(inner, name === "_" ? prefix : `${prefix}${name}.`) : prefix + name;
  });
}

/** Each is a label, a number and a type, as C++ expressions. The type's mangled name says all that matters of it. */
function factsOf(api) {
  const ofTypes = api.typeNames().flatMap((name) => {
    const { names, type } = api.definition(name);
    const own = [name, type.kind === "opaque" ? 0 : `sizeof(${name}) * 1000 + alignof(${name})`, `${name}*`];
    if (name !== names[0] || !hasTag(type) || type.kind === "opaque") return [own];
    if (type.kind === "enum") return [own, ...type.members.map(([member]) => [`${name}.${member}`, member, "int"])];
    const field = (path) => [`${name}.${path}`, `offsetof(${name}, ${path})`, `decltype(((${name}*)0)->${path})`];
    return [own, ...fieldsOf(type).map(field)];
  });
  const ofConstants = [...api.constants()].map(([name, value]) =>
    api.definition(value) ? [name, 0, name] : [name, name, `decltype(${name})`],
  );
  return [...ofTypes, ...ofConstants];
}

function probeSource(headers, facts) {
  return `${includesOf([...headers, "stddef.h", "stdio.h", "typeinfo"])}
    const struct { const char* label; long long number; const std::type_info& type; } facts[] = {
      ${facts.map(([label, number, type]) => `{"${label}", (long long)(${number}), typeid(${type})},`).join("\n")}
    };
    int main() { for (const auto& fact : facts) printf("%s %lld %s\\n", fact.label, fact.number, fact.type.name()); }`;
}

function linesOfProgram(source, flags) {
  return withScratchDirectory(async (scratch) => {
    const probe = join(scratch, "probe");
    await outputOfTool("g++", ["-w", "-fmax-errors=5", ...flags, "-x", "c++", "-", "-o", probe], { input: source });
    return (await outputOfTool(probe, [])).split("\n");
  });
}

function onlyIn(first, second) {
  const others = new Set(second);
  return [...new Set(first)].filter((each) => !others.has(each));
}

/** C refuses a second declaration of a function unless its type is the same. */
function redeclarations({ api }) {
  const declarations = new Declarations(api, { included: api.typeNames() });
  const isCompared = ({ name, origin }) => origin === "functions" && !isExcepted(name);
  const functions = api.prototypes().filter(isCompared);
  const declared = functions.map(
    (each) => `void* use_${each.name} = ${each.name}; ${declarations.signature(each, each.name)};`,
  );
  return declared.join("\n");
}

/** What each function's name has become once the macros have been applied. */
async function symbolsBehindNames({ api, headers }, flags) {
  const names = api
    .prototypes()
    .flatMap(({ name, origin }) =>
      origin !== "functions" ? [] : api.currentForms().has(plainName(name)) ? plainName(name) : name,
    );
  const input = includesOf(headers) + names.map((name) => `@ "${name}" ${name}\n`).join("");
  return (await outputOfTool("gcc", ["-w", "-E", "-P", ...flags, "-x", "c", "-"], { input })).match(/^@ .*/gm);
}

/** The names with a vendor's prefix that a C file gets from the headers, but for parameters and fields. */
async function namesFrom({ headers }, flags) {
  const text = await outputOfTool("gcc", ["-w", "-E", "-P", "-dD", ...flags, "-x", "c", "-"], {
    input: includesOf(headers),
  });
  return text.replace(/"[^"\n]*"/g, "").match(/\b(PFN_cu|cuda|cu(?=[A-Z])|CU|hip|HIP|nvrtc|NVRTC)\w+/g);
}

/** The exported functions, each with its version. */
async function exportsOf(path) {
  const listing = await outputOfTool("nm", ["--dynamic", "--defined-only", path]);
  return listing.match(/(?<= T ).*/g);
}

for (const library of libraries) {
  const { api, soname, headers, include, file } = library;
  const needsHeaders = needsFile(join(include, headers[0]));

  describe(soname, () => {
    it("has the vendor's constants, and its types with their layouts and mangled names", needsHeaders, async () => {
      const source = probeSource(
        headers,
        factsOf(api).filter(([label]) => !isExcepted(label)),
      );
      const [own, vendors] = [await linesOfProgram(source, ours), await linesOfProgram(source, theirs(include))];
      assert.deepEqual(onlyIn(own, vendors), onlyIn(vendors, own));
      assert.ok(own.length > api.statuses().length);
    });

    it("has the vendor's prototypes", needsHeaders, async () => {
      const input = includesOf(["stdbool.h", ...headers]) + redeclarations(library);
      const checking = outputOfTool("gcc", ["-w", "-fsyntax-only", ...theirs(include), "-x", "c", "-"], { input });
      await assert.doesNotReject(checking);
    });

    it("renames functions as the vendor does, for their forms and for per-thread streams", needsHeaders, async () => {
      for (const macros of [[], ["-DCUDA_API_PER_THREAD_DEFAULT_STREAM", "-DHIP_API_PER_THREAD_DEFAULT_STREAM"]]) {
        const own = await symbolsBehindNames(library, [...ours, ...macros]);
        const vendors = await symbolsBehindNames(library, [...theirs(include), ...macros]);
        assert.deepEqual(onlyIn(own, vendors), onlyIn(vendors, own));
      }
    });

    it("lacks none of the names in the vendor's headers", needsHeaders, async () => {
      const missing = onlyIn(await namesFrom(library, theirs(include)), await namesFrom(library, ours));
      assert.deepEqual(
        missing.filter((name) => !notOfTheApi.test(name)),
        [],
      );
    });

    it("exports all that the vendor's library does, in the same versions", {
      skip: needsCpu.skip || needsFile(file).skip,
    }, async () => {
      const folder = await runtimeLibraries();
      // Every stand-in loads libhipts.so, whose symbols serve for any version.
      const ofCore = (await exportsOf(join(folder, libraryFileName))).filter((name) => /^(__hip|hiprtc)/.test(name));
      const notOwn = onlyIn(await exportsOf(file), await exportsOf(join(folder, soname)));
      const missing = notOwn.filter((name) => soname === "libhiprtc.so.6" || !ofCore.includes(name.split("@")[0]));
      assert.deepEqual(
        missing.filter((name) => !notExported.test(name)),
        [],
      );
    });

    it("is declared in valid C99, and in C++11", async () => {
      const strictly = ["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror", ...ours];
      for (const language of [
        ["-x", "c", "-std=c99"],
        ["-x", "c++", "-std=c++11"],
      ]) {
        await assert.doesNotReject(
          outputOfTool("gcc", [...strictly, ...language, "-"], { input: includesOf(headers) }),
        );
      }
    });
  });
}

it("no C++ overload calls itself in place of the C function", async () => {
  const source = fileURLToPath(new URL("programs/overloads.cpp", import.meta.url));
  for (const macros of [[], ["-DOF_HIP"], ["-DHIPTS_BOTH_SPELLINGS"], ["-DHIPTS_BOTH_SPELLINGS", "-DOF_HIP"]]) {
    const assembly = await outputOfTool("g++", ["-S", "-o", "-", ...ours, ...macros, source]);
    const functions = [...assembly.matchAll(/^(_Z\w+):$([\s\S]*?)\.cfi_endproc/gm)];
    assert.ok(functions.length > 25);
    assert.deepEqual(
      functions.filter(([, name, body]) => body.includes(name)).map(([, name]) => name),
      [],
    );
  }
});

it("cuda.h brings no name of the runtime API or of HIP", async () => {
  const names = await namesFrom({ headers: ["cuda.h"] }, ours);
  assert.deepEqual(
    names.filter((name) => /^(cuda[A-Z]|hip|HIP_|CUDART)/.test(name) && name !== "cudaError_enum"),
    [],
  );
});

it("each status of the runtimes and the driver has its text", () => {
  const described = new Set(Object.values(statuses).map(([number]) => number));
  const members = libraries.filter(({ soname }) => !soname.includes("rtc")).flatMap(({ api }) => api.statuses());
  const bare = members.filter(([, number]) => !described.has(number)).map(([name]) => name);
  assert.deepEqual(bare, ["cudaErrorApiFailureBase", "CUDA_ERROR_KEY_ROTATION", "hipErrorTbd"]);
});
