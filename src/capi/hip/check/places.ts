// Turns addresses in a running program's host code into places in its source.
import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { placeOf } from "../../../backends/cpu/check/places.js";
import type { SourcePlace } from "../../../base/check-report.js";
import { isLibraryHeader } from "../../../base/headers.js";
import { includeDirectory } from "../../../base/package.js";

interface Frame {
  readonly FileName: string;
  readonly Line: number;
  readonly Column: number;
}

export class HostPlaces {
  readonly #known = new Map<string, SourcePlace | undefined>();

  constructor(
    private readonly library: string,
    private readonly symbolizer: string,
  ) {}

  /** `addresses` are a stack, from the inside out. Undefined when none is in the program's own source. */
  placeOf(addresses: readonly number[]): SourcePlace | undefined {
    const key = addresses.join();
    if (!this.#known.has(key)) this.#known.set(key, this.#find(addresses));
    return this.#known.get(key);
  }

  #find(addresses: readonly number[]): SourcePlace | undefined {
    let frames: Frame[];
    try {
      frames = this.#symbolize(addresses);
    } catch {
      // A report with no place for the host is better than none.
      return undefined;
    }
    const own = frames.filter(({ FileName, Line }) => Line > 0 && !isLibraryHeader(FileName, [includeDirectory]));
    return placeOf(own.map(({ FileName, Line, Column }) => ({ file: FileName, line: Line, column: Column })));
  }

  #symbolize(addresses: readonly number[]): Frame[] {
    const path = realpathSync(this.library);
    const mappings = readFileSync("/proc/self/maps", "utf8")
      .split("\n")
      .filter((line) => line.endsWith(path));
    const bounds = mappings.flatMap((line) => line.split(/[- ]/, 2).map((hex) => Number.parseInt(hex, 16)));
    const [start, end] = [Math.min(...bounds), Math.max(...bounds)];
    const input = addresses.flatMap((at) => (at >= start && at < end ? `${at - start}\n` : [])).join("");
    const output = execFileSync(this.symbolizer, ["--output-style=JSON", "-e", path], { input, encoding: "utf8" });
    return output.split("\n").flatMap((line) => (line === "" ? [] : JSON.parse(line).Symbol));
  }
}
