// Whether and how a device checks its kernels, from `openDevice`'s option and the settings.
import type { CheckSettings } from "../backends/check-contract.js";
import { checkCount, checkFlag, checkOptions } from "../base/options.js";
import { flagSetting, integerSetting } from "../base/settings.js";

export interface CheckOptions {
  /** Shuffles the order of blocks and of warps, in the same way on every run. 0, the default, leaves them in order. */
  readonly seed?: number;
  /** Makes `device.dispose()` reject if a buffer, or a block of the device's heap, has not been freed. */
  readonly leaks?: boolean;
}

const largestSeed = 2 ** 32 - 1;

/** @internal Undefined when nothing is checked. */
export function checkSettingsOf(
  subject: string,
  option: boolean | CheckOptions | undefined,
): CheckSettings | undefined {
  const isOn =
    typeof option === "object" && option !== null ? true : checkFlag(subject, option, flagSetting("HIPTS_CHECK"));
  if (!isOn) return undefined;
  const options = typeof option === "object" ? option : {};
  checkOptions(subject, options, ["seed", "leaks"]);
  const seed = options.seed ?? integerSetting("HIPTS_CHECK_SEED", 0, largestSeed) ?? 0;
  return {
    seed: checkCount(`${subject}.seed`, seed, largestSeed),
    leaks: checkFlag(`${subject}.leaks`, options.leaks, flagSetting("HIPTS_CHECK_LEAKS")),
  };
}
