// The memory that the server shares with its program, as native/library/shared.h lays it out and explains it.

export const slotBytes = 128 * 2 ** 10;
export const slotsOffset = 2 ** 20;
export const slotCount = 4096;
export const heapOffset = 7 * 2 ** 30;
export const sharedBytes = 8 * 2 ** 30;
export const jobBytes = 56 * 2 ** 10;

/** The end of the header's part is the server's own. What it reads from the program arrives there. */
export const inbox = { offset: 2 ** 19, bytes: 2 ** 19 } as const;

export const headerFields = { program: 8, findService: 16 } as const;

export const callFields = {
  function: 8,
  thread: 12,
  slot: 16,
  callerCount: 20,
  isDetached: 24,
  argumentsOffset: 28,
} as const;

export const slotFields = {
  status: 36,
  device: 40,
  jobBytes: 44,
  permit: 48,
  jobResult: 136,
  jobError: 144,
  callers: 152,
  jobs: 41344,
} as const;

export const jobFields = { kind: 0, bytes: 4, words: 8 } as const;
export const jobKinds = { copy: 0, peek: 1, call: 2 } as const;

/** The functions of table 0, by their numbers. */
export const ownFunctions = [
  "openDevices",
  "endThread",
  "nextCallback",
  "noteHostFault",
  "manageVariable",
  "forgetUnit",
  "finish",
] as const;
