// For a process that shares its standard streams with a C program.
import { writeSync } from "node:fs";
import { Writable } from "node:stream";

/**
 * Node makes a pipe non-blocking as soon as anything looks at `process.stdout` or `process.stderr`, which its own
 * modules do. That holds for every process that has the pipe, and a C program would then lose output to a slow reader.
 * This puts plain, blocking streams in their place. It must be called before any such look.
 */
export function keepStandardStreamsBlocking(): void {
  for (const [name, descriptor] of Object.entries({ stdout: 1, stderr: 2 })) {
    const write = (chunk: Buffer, _: BufferEncoding, done: () => void): void => {
      writeSync(descriptor, chunk);
      done();
    };
    Object.defineProperty(process, name, { value: new Writable({ write }) });
  }
}
