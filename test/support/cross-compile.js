// Makes a test on the CPU device also prove that its kernels compile for GPUs, and have the same signatures there.
// It is on under CI, and when HIPTS_TEST_CROSS lists architectures, such as "sm_90,gfx942".
import assert from "node:assert/strict";
import { compileRequest, inlineSource, readSource } from "#internal/api/compile.js";
import { readCodeObjects } from "#internal/codeobject/containers.js";
import { createCpuCompiler } from "#internal/compiler/clang/index.js";
import { gpuCompilerFor } from "#internal/compiler/targets.js";
import { amdArchitectures } from "./compilers.js";

const everywhere = process.env.CI ? ["sm_90", ...amdArchitectures] : [];
const architectures = process.env.HIPTS_TEST_CROSS?.split(",").filter(Boolean) ?? everywhere;

/** The one reason for which a source may fail to compile: gfx942 has no texture units. */
const noTextureUnits = /image\/texture API not supported/;

export function crossCompileOn(device) {
  if (device.properties.kind !== "cpu" || architectures.length === 0) return;
  const cpuCompiler = createCpuCompiler({ warpSize: device.properties.warpSize, laneByLane: false });
  for (const [method, read] of Object.entries({ compile: inlineSource, compileFile: readSource })) {
    const original = device[method].bind(device);
    device[method] = async (source, options) => {
      const module = await original(source, options);
      const request = compileRequest(method, await read(method, source), options);
      if (request.language !== "hip") return module;
      const expected = signaturesOf(await cpuCompiler.compile(request));
      await Promise.all(architectures.map((architecture) => check(architecture, request, expected)));
      return module;
    };
  }
}

async function check(architecture, request, expected) {
  const compiled = await gpuCompilerFor(architecture)
    .compile(request)
    .catch((error) => assert.match(error.message, noTextureUnits, `It fails for ${architecture}: ${error.message}`));
  if (compiled === undefined) return;
  assert.deepEqual({ [architecture]: signaturesOf(compiled) }, { [architecture]: expected });
  const hidden = readCodeObjects(compiled.binary)[0].kernels.flatMap((kernel) => kernel.hiddenArguments);
  assert.ok(!hidden.includes("hidden_hostcall_buffer"), `${architecture} asks for ROCm's own hostcall buffer`);
}

/** Offsets are left out: an architecture places an over-aligned argument as it likes. */
function signaturesOf({ description }) {
  const kernels = description.kernels.map(({ name, parameters }) => {
    return `${name}(${parameters.map(({ name, type }) => `${shapeOf(type)} ${name}`).join(", ")})`;
  });
  return kernels.sort();
}

function shapeOf(type, isPointedTo = false) {
  if (type === undefined) return "void";
  if (type.kind === "pointer")
    return isPointedTo ? "*" : `${type.pointsToConst ? "const " : ""}${shapeOf(type.pointee, true)}*`;
  if (type.kind === "vector" || type.kind === "array") return `${shapeOf(type.element, isPointedTo)}[${type.length}]`;
  if (type.kind !== "struct") return type.scalar ?? type.kind;
  const fields = type.fields.map(({ name, offset, type }) => `${shapeOf(type, isPointedTo)} ${name}@${offset}`);
  return `${type.size}{${fields.join("; ")}}`;
}
