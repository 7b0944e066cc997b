// The places at which a kernel's vector code works one lane at a time, for `hipts inspect`.
import type { SourceLocation } from "../../ir/model.js";

/**
 * - `gather`, `scatter`: each lane's element is loaded or stored by itself.
 * - `possible gather`, `possible scatter`: likewise, in the warps whose lanes turn out not to be neighbours.
 * - `scalar atomic`, `scalar call`, `scalar loop`: the code runs once for each lane.
 */
export type SlowKind = `${"" | "possible "}${"gather" | "scatter"}` | `scalar ${"atomic" | "call" | "loop"}`;

export interface SlowSpot {
  readonly kind: SlowKind;
  readonly file: string;
  readonly line: number;
}

export class SlowSpots {
  readonly #spots = new Map<string, SlowSpot>();

  /** It counts for the user's innermost line. The inside of a routine of hipts's own, such as `printf`, has none. */
  note(kind: SlowKind, location: SourceLocation | undefined): void {
    let place = location;
    while (place && (place.isInLibrary || place.line === 0)) place = place.inlinedAt;
    if (!place) return;
    const { file, line } = place;
    const key = JSON.stringify([file, line, kind]);
    this.#spots.set(key, { kind, file, line });
  }

  /** In the order of the source. */
  list(): SlowSpot[] {
    return [...this.#spots.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  }
}
