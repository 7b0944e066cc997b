// What a rule of repair is given, and what it answers.
import type { Complaint } from "./complaints.js";
import type { SourceText } from "./text.js";

/** A function that has code for one side only, and that a `__host__ __device__` function calls on the other. */
export interface AbsentFunction {
  /** Without scope or template arguments, such as `size`, `~vector` or `operator[]`. */
  readonly name: string;
  /** Of its declaration, in the user's terms. */
  readonly line: number;
  /** Whether clang worked out its execution space, which may then differ between the instances of a template. */
  readonly isInferred: boolean;
}

/** One round of repairs. */
export interface Round {
  readonly text: SourceText;
  readonly side: "host" | "device";
  /** Whether to refuse what nvcc refuses, as hipts's `nvcc` does, though clang could make sense of it. */
  readonly isStrict: boolean;
  /** Whether the device code is relocatable, as nvcc needs it to be for launches from there. */
  readonly isRelocatable: boolean;
  readonly complaints: readonly Complaint[];
}

export type Verdict =
  /** The rule has edited the text, so that the complaint will not be made again. */
  | "repaired"
  /** The same, if the program is right. If it is wrong, this complaint describes the mistake best. */
  | "guessed"
  /** nvcc only warns of this call, so the callee is to be replaced by a trap. */
  | AbsentFunction
  /** The rule does not apply. */
  | undefined;

export interface Rule {
  /** Of the complaint's message. */
  readonly pattern: RegExp;
  /** `token` is the one that the complaint points at. */
  readonly apply: (round: Round, token: number, complaint: Complaint) => Verdict;
}
