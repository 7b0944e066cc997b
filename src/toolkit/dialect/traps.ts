// Puts a trap in the place of each function that is called on the side for which it has no code.
//
// nvcc compiles such a call, with a warning. A program is right so long as the call is never made, and on a GPU it
// goes wrong silently if it is. This works on the IR of either side, as text.
import { demangledName } from "../../codeobject/demangle.js";
import { closure } from "../../simt/ir/edit.js";
import { type FunctionOutline, Outline } from "../../simt/ir/outline.js";
import type { AbsentFunction } from "./rule.js";

export function withTraps(ir: string, absent: readonly AbsentFunction[]): string {
  const { functions } = new Outline(ir);
  const byName = new Map(functions.map((fn) => [fn.name, fn]));
  const callees = (fn: FunctionOutline): FunctionOutline[] =>
    [...fn.references()].flatMap((name) => byName.get(name) ?? []);
  const isWhole = (fn: FunctionOutline): boolean =>
    [...closure([fn], callees)].every(({ isDefined, name }) => isDefined || name.startsWith("llvm."));
  // An inferred function shares its name and line with instances that belong here, and those need nothing undefined.
  const isAbsent = (fn: FunctionOutline): boolean =>
    absent.some((each) => (fn.isDefined ? defines(fn, each) && !(each.isInferred && isWhole(fn)) : declares(fn, each)));
  const trapped = new Set(functions.filter(isAbsent).map(({ heading }) => heading));
  const rewritten = ir.replace(
    /^(declare .*)$|^(define .*)\n[\s\S]*?^\}$/gm,
    (whole, declared?: string, defined?: string) => {
      const heading = declared ?? defined ?? "";
      return trapped.has(heading) ? trapFor(heading) : whole;
    },
  );
  return byName.has("llvm.trap") ? rewritten : `${rewritten}\ndeclare void @llvm.trap()\n`;
}

function defines(fn: FunctionOutline, { name, line }: AbsentFunction): boolean {
  const subprogram = fn.attachment("dbg");
  const own = subprogram?.string("name") ?? "";
  const lines = [subprogram, subprogram?.link("declaration")].map((node) => node?.number("line"));
  return (own === name || own.startsWith(`${name}<`)) && lines.includes(line);
}

/** A declaration has no debug information to go by. */
function declares(fn: FunctionOutline, { name }: AbsentFunction): boolean {
  const plain = name.replace(/^~/, "");
  if (name.startsWith("operator")) return demangledName(fn.name)?.includes(name) === true;
  return fn.name === name || (fn.name.startsWith("_Z") && fn.name.includes(`${plain.length}${plain}`));
}

/** It is internal, so that it cannot take the place of another file's definition. */
function trapFor(heading: string): string {
  const linkage =
    /^\w+( !dbg !\d+)?( (linkonce_odr|weak_odr|available_externally|extern_weak|internal|dso_local|hidden|protected))*/;
  const signature = heading
    .replace(linkage, "")
    .replace(/\) (local_)?(unnamed_addr|#\d+|comdat|align \d+ [!p{]|!dbg|\{).*$/, ")");
  return `define internal${signature} noinline cold {\n  call void @llvm.trap()\n  unreachable\n}`;
}
