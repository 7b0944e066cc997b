// Writes the rule for Make that `-M` and `-MD` ask for: an object, and every file that it was compiled from.
import { dirname, isAbsolute, resolve, sep } from "node:path";
import { isLibraryHeader } from "../../base/headers.js";
import { includeDirectory } from "../../base/package.js";
import { unidentifiedFile } from "../../compiler/cache/index.js";
import type { BuildRequest } from "../build/flags.js";
import type { DependencyOptions } from "./invocation.js";

export interface RuleParts {
  /** The target, unless the options name some. */
  readonly object: string;
  readonly source: string;
  /** Absolute paths. */
  readonly files: readonly string[];
}

export function quoteForMake(path: string): string {
  return path.replaceAll(/[ \t#]/g, "\\$&").replaceAll("$", () => "$$");
}

export function dependencyRule(options: DependencyOptions, request: BuildRequest, parts: RuleParts): string {
  const { object, source, files } = parts;
  const wanted = (file: string): boolean =>
    file !== unidentifiedFile &&
    resolve(file) !== resolve(source) &&
    (options.hasSystemHeaders || !isLibraryHeader(file, [includeDirectory]));
  const absoluteRoots = [...request.includeDirs, dirname(source), includeDirectory].filter(isAbsolute);
  const headers = [...new Set(files.filter(wanted).map((file) => quoteForMake(asSpelled(file, absoluteRoots))))];
  const targets = options.targets.length > 0 ? options.targets : [quoteForMake(object)];
  const rule = [`${targets.join(" ")} : ${quoteForMake(source)}`, ...headers].join(" \\\n    ");
  return [rule, ...(options.hasPhonyTargets ? headers.map((header) => `\n${header}:`) : []), ""].join("\n");
}

/** Make knows a generated header only by the spelling in its rule, so one found by a relative path stays relative. */
function asSpelled(file: string, absoluteRoots: readonly string[]): string {
  const here = process.cwd() + sep;
  if (!file.startsWith(here) || absoluteRoots.some((root) => file.startsWith(resolve(root) + sep))) return file;
  return file.slice(here.length).replace(/^(\.\/)+/, "");
}
