// The `hipts` command. Each subcommand is a file that is loaded only when it is run.
import { Command, InvalidArgumentError, Option } from "commander";
import { HipError } from "../base/errors.js";
import { version } from "../base/package.js";
import { checkingOptions, runOptions } from "./run-options.js";

const program = new Command("hipts")
  .description("Run HIP and CUDA C++ on a GPU or on the CPU")
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError("(--help lists what is accepted)");

function reporting(usage: string, description: string): Command {
  return program.command(usage).description(description).option("--json", "print JSON");
}

function withCompileOptions(command: Command): Command {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return command
    .option("-k, --kernel <instance>", 'build a template\'s instance, such as "axpy<float>"', collect)
    .option("-D, --define <name[=value]>", "define a macro", collect)
    .option("-I, --include <folder>", "look for headers in a folder", collect)
    .option("--fast-math", "allow faster and less exact math");
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function blockShape(text: string): number[] {
  if (!/^\d+(,\d+){0,2}$/.test(text))
    throw new InvalidArgumentError("It must be one to three whole numbers, with commas.");
  return text.split(",").map(Number);
}

// main.ts runs this command itself, and comes here only for its help.
const run = program
  .command("run <files...>")
  .usage("<files...> [compiler flags] [options] [-- arguments]")
  .description("build a CUDA or HIP program and run it; flags such as -I, -D, -l, -O3 and -std= are as for nvcc")
  .allowUnknownOption();
for (const [flags, description] of Object.entries(runOptions)) run.option(flags, description);

const exec = program
  .command("exec <command...>")
  .usage("[options] <command> [arguments]")
  .description("run a command with hipts's nvcc, hipcc and libraries in the place of the vendors'")
  .passThroughOptions()
  .action(async (words, options) => (await import("./exec.js")).execCommand(words, options));
for (const [flags, description] of Object.entries(checkingOptions)) {
  const option = new Option(flags, description);
  exec.addOption(flags.endsWith("<number>") ? option.argParser(wholeNumber) : option);
}

program
  .command("env")
  .description("print the variables that `hipts exec` sets, for `eval` or to be appended to $GITHUB_ENV")
  .addOption(
    new Option("--format <name>", "default: github if the output is that file, else sh").choices(["sh", "github"]),
  )
  .action(async (options) => (await import("./exec.js")).envCommand(options));

withCompileOptions(reporting("inspect <file>", "show the resources of GPU code, or what is slow on the CPU"))
  .option(
    "--arch <architecture>",
    "compile a source file for this, such as sm_90, gfx942 or cpu; or pick it from a binary",
  )
  .option("--block <threads>", "the block's size or shape, such as 256 or 16,16", blockShape)
  .option("--dynamic-shared <bytes>", "the dynamic shared memory for occupancy", wholeNumber)
  .action(async (file, options) => (await import("./inspect.js")).inspectCommand(file, options));

withCompileOptions(program.command("types <file>").description("write a typed TypeScript module for a kernel file"))
  .option("-o, --out <file>", "where to write it (default: the file's name with .ts added)")
  .action(async (file, options) => (await import("./types/index.js")).typesCommand(file, options));

program
  .command("hipify <paths...>")
  .description("translate CUDA source to HIP; one file goes to standard output")
  .option("--in-place", "change the files, and the sources in folders")
  .option("-o, --out <folder>", "write the translated files and trees there")
  .option("--stats", "summarise on standard error; with several files and nothing else, only that")
  .action(async (paths, options) => (await import("./hipify.js")).hipifyCommand(paths, options));

reporting("info", "list the devices and their properties").action(async (options) =>
  (await import("./info.js")).infoCommand(options),
);

reporting("doctor", "check compilers and devices, and say how to install what is missing")
  .option("--test", "also try each feature on each device, and report what a bug report needs")
  .action(async (options) => (await import("./doctor.js")).doctorCommand(options));

reporting("config [key]", "show the version, paths and settings, or one of them").action(async (key, options) =>
  (await import("./config.js")).configCommand(key, options),
);

// A reader such as `head` may leave before all is written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

let wantsJson = false;
program.hook("preAction", (_, command) => {
  wantsJson = command.opts().json === true;
});

export async function runCommandLine(): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!wantsJson || !(error instanceof HipError)) throw error;
    const { code, kind, message, diagnostics } = error;
    console.log(JSON.stringify({ error: { code, kind, message, diagnostics } }, undefined, 2));
    throw error;
  }
}
