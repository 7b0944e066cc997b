// Puts a packet's failure into words.

import { HipError, type HipErrorCode, type HipErrorKind } from "../../base/errors.js";
import { briefName } from "../../codeobject/readable-names.js";
import type { PacketFailure } from "./packets.js";

const meanings: Record<PacketFailure["cause"], readonly [HipErrorCode, HipErrorKind, string]> = {
  aborted: ["hipErrorLaunchFailure", "aborted", "was aborted"],
  address: ["hipErrorIllegalAddress", "fault", "used an illegal address"],
  misaligned: ["hipErrorMisalignedAddress", "fault", "used a misaligned address"],
  stack: ["hipErrorLaunchFailure", "fault", "overflowed its stack"],
  trap: ["hipErrorLaunchFailure", "fault", "hit a trap or an illegal instruction"],
  arithmetic: ["hipErrorLaunchFailure", "fault", "raised an arithmetic fault, such as a division by zero"],
  deadlock: [
    "hipErrorLaunchFailure",
    "deadlock",
    "deadlocked: a warp operation's mask names a lane that is waiting at a barrier or with another mask",
  ],
  barrierDeadlock: [
    "hipErrorLaunchFailure",
    "deadlock",
    "deadlocked: every warp waits at a barrier that too few came to",
  ],
  barrierCount: [
    "hipErrorIllegalInstruction",
    "fault",
    "gave a barrier a count of threads that is no multiple of 32, or not the one that other warps gave it",
  ],
  memory: ["hipErrorOutOfMemory", "memory", "found no memory for its shared and local variables"],
};

/** `kernel` is undefined for a copy or a fill. */
export function describeFailure({ cause, address, block }: PacketFailure, kernel: string | undefined): HipError {
  const [code, kind, what] = meanings[cause];
  // x86 reports no address for a pointer whose top bits are not all alike.
  const hasAddress = cause === "address" || cause === "misaligned";
  const where = !hasAddress ? "" : address === 0n ? " (null, or far out of range)" : ` (0x${address.toString(16)})`;
  if (kernel === undefined) return new HipError(code, kind, `A copy or fill ${what}${where}`);
  const inBlock = kind === "fault" || kind === "deadlock" ? `, in block (${block.join(", ")}),` : "";
  return new HipError(code, kind, `Kernel ${briefName(kernel)}${inBlock} ${what}${where}`, { kernel });
}
