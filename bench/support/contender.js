// A contender in a process of its own, with its own libraries, threads and environment.
// It is asked with a line of words, and answers with a line of JSON.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export class Contender {
  #child;
  #answers;
  #closed;

  constructor(command, args, env = {}) {
    this.#child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] });
    this.#closed = once(this.#child, "close").catch(() => {});
    // A contender that has ended is noticed by its silence.
    this.#child.stdin.on("error", () => {});
    this.#answers = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
  }

  static script(url, args, env) {
    return new Contender(process.execPath, [fileURLToPath(url), ...args], env);
  }

  async ask(...words) {
    this.#child.stdin.write(`${words.join(" ")}\n`);
    const { value, done } = await this.#answers.next();
    if (done) throw new Error(`${this.#child.spawnargs.join(" ")} ended when asked "${words.join(" ")}"`);
    return JSON.parse(value);
  }

  async end() {
    this.#child.stdin.end();
    await this.#closed;
  }
}

export async function endAll(contenders) {
  await Promise.all(Object.values(contenders).map((contender) => contender?.end()));
}

/** For `interleave`: asks each of `{ label: contender }` the same. */
export function asking(contenders, ...words) {
  const entries = Object.entries(contenders);
  return Object.fromEntries(entries.map(([label, contender]) => [label, contender && (() => contender.ask(...words))]));
}

/** The contender's side: answers each line with the function that its first word names. */
export async function serve(answers) {
  for await (const line of createInterface(process.stdin)) {
    const [question, ...words] = line.split(" ");
    console.log(JSON.stringify((await answers[question](...words)) ?? null));
  }
}
