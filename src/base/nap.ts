// A pause shorter than a timer's millisecond, with the event loop free and no core spinning.
import { ffi } from "./ffi.js";

let usleep: { async(microseconds: number, done: () => void): void } | undefined;
let current: Promise<void> | undefined;

/** Those who nap at once share one of libuv's threads, so this ends when the nap that is under way does. */
export function nap(milliseconds: number): Promise<void> {
  current ??= new Promise((resolve) => {
    usleep ??= ffi().load(null).func("int usleep(unsigned int)");
    usleep.async(Math.ceil(milliseconds * 1000), () => {
      current = undefined;
      resolve();
    });
  });
  return current;
}
