// The options of gcc and clang: which take a value, and which step each is for.
import { badCommand } from "../../base/errors.js";
import type { Argument } from "./invocation.js";

/** Their value may be the next word. */
const withValue = new Set([
  ...["-I", "-D", "-U", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot", "-iprefix"],
  ...["-Xpreprocessor", "-Xassembler", "-Xclang", "--param", "--sysroot", "-target", "-B", "-x"],
  ...["-L", "-l", "-Xlinker", "-T", "-u", "-z", "-e", "-rpath"],
]);
/** Their value may also be joined to the name. */
const joined = /^(-isystem|-iquote|-idirafter|-[IDULl])(.+)$|^(--sysroot)=(.*)$/s;

const forLinking =
  /^(-[LlTuze]|-Xlinker|-Wl,.*|-rpath|-shared.*|-static.*|-rdynamic|-(no-)?pie|-[sr]|-fuse-ld=.*|--ld-path=.*|-no(stdlib.*|startfiles|defaultlibs)|--?(rt|unwind)lib=.*)$/s;
const forCompiling =
  /^(-[IDU]|-i[a-z]+|-X(preprocessor|assembler|clang)|-std=.*|-W(?!l,).*|-pedantic.*|-nostdinc.*|-dM|-P|-CC?)$/s;

/** Takes one option off the front of `rest`. The name comes first in the result, and any value second. */
export function takeHostOption(rest: string[]): string[] {
  const word = rest.shift() ?? "";
  if (withValue.has(word)) return [word, takeValue(word, rest)];
  const match = joined.exec(word);
  return match ? match.slice(1).filter((part) => part !== undefined) : [word];
}

export function takeValue(name: string, rest: string[]): string {
  const value = rest.shift();
  if (value === undefined) throw badCommand(`The option ${name} needs a value`);
  return value;
}

/** The options that matter when a file is compiled. */
export function compileOptions(args: readonly Argument[]): (readonly string[])[] {
  return args.flatMap((each) => (each.kind === "option" && !forLinking.test(each.words[0] ?? "") ? [each.words] : []));
}

export function isLinkOption([name = ""]: readonly string[]): boolean {
  return !forCompiling.test(name);
}
