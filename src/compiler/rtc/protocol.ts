// What passes between hipts and the child process that runs NVRTC or hiprtc.

export interface RtcLibrary {
  /** The prefix of its functions. The two interfaces are otherwise alike. */
  readonly vendor: "nvrtc" | "hiprtc";
  readonly path: string;
}

export interface RtcFacts {
  readonly version: readonly [major: number, minor: number];
  /** Such as "sm_90" or "gfx90a". */
  readonly architectures: readonly string[];
}

export interface RtcJob {
  readonly text: string;
  readonly fileName: string;
  /** Contents by the name that an `#include` gives. They take the place of files. */
  readonly headers?: ReadonlyMap<string, string>;
  readonly options: readonly string[];
  /** Names whose symbols are wanted, which also instantiates them. */
  readonly expressions: readonly string[];
  /** As in the name of the function that gets it. */
  readonly output: "CUBIN" | "PTX" | "Code";
}

export interface RtcResult {
  readonly log: string;
  /** Absent if the compile failed. */
  readonly binary?: Uint8Array;
  /** From NVRTC, whatever the output. */
  readonly ptx?: string;
  readonly symbols: readonly string[];
}

export type RtcRequest = "facts" | RtcJob;
export type RtcReply = { readonly value: RtcFacts | RtcResult } | { readonly failure: string };

/** The child writes this to standard error after each request, so that the parent knows when it has read all. */
export const endOfOutput = "\0";
