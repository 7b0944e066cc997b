// `hipts config`: this package's own version and paths, and the settings in force.
import { invalidValue } from "../base/errors.js";
import { includeDirectory, version } from "../base/package.js";
import { type SettingName, settings, textSetting } from "../base/settings.js";
import { cacheDirectory } from "../compiler/cache/store.js";
import { columns, type OutputOptions, paragraphs, print } from "./output.js";

export function configCommand(key: string | undefined, options: OutputOptions): void {
  const facts: Record<string, string> = { version, includePath: includeDirectory, cachePath: cacheDirectory() };
  if (key !== undefined) {
    if (!Object.hasOwn(facts, key)) throw invalidValue("The key", `one of ${Object.keys(facts).join(", ")}`, key);
    print(facts[key]!, options, (value) => [value]);
    return;
  }
  const names = Object.keys(settings) as SettingName[];
  const values = Object.fromEntries(names.map((name) => [name, textSetting(name) ?? null]));
  const rows = names.map((name) => [name, values[name] ?? "-", settings[name]]);
  print({ ...facts, settings: values }, options, () => paragraphs([columns(Object.entries(facts)), columns(rows)]));
}
