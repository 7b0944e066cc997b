// An enum as a handler sees it: as names. Each library has its own numbers for them, and its own spelling.
import { type HipErrorCode, unsupported } from "../../base/errors.js";
import { once } from "../../base/once.js";
import { expand } from "../../names/table/rules.js";
import { badArgument, type CType, checkFit, converted, int } from "./c-types.js";
import type { Layout } from "./declared-types.js";

type DeclaredEnum = Layout & { readonly kind: "enum" };

/** Members that only count the others or hold a place, and so are no more valid than any other number. */
const placeholder = /(Max|_MAX|Count|Range|End|Begin|(Unused|Reserved)\d*|Num\w+|_NUM_\w+)$/;

function simplified(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}

function inDeclared<Key extends string>(
  declared: DeclaredEnum,
  keysByName: () => ReadonlyMap<string, Key>,
  code: HipErrorCode | undefined,
): CType<Key> {
  const keys = new Map<number, Key>();
  const values = new Map<Key, number>();

  /** The first of these members whose own name, or else one of whose other names, is a key that is wanted. */
  const find = (members: DeclaredEnum["members"], wanted?: Key): readonly [Key, number] | undefined => {
    for (const nameOf of [String, ...declared.synonyms]) {
      for (const [name, value] of members) {
        const key = keysByName().get(simplified(nameOf(name) ?? ""));
        if (key !== undefined && key === (wanted ?? key)) return [key, value];
      }
    }
    return undefined;
  };
  const learnKey = (value: number): Key => {
    const members = declared.members.filter((member) => member[1] === value);
    const [key] = find(members) ?? [];
    if (key === undefined) {
      const [name] = members.find((member) => !placeholder.test(member[0])) ?? [];
      throw name ? unsupported(`${name} is not supported`) : badArgument(`${value} is no ${declared.name}`, code);
    }
    keys.set(value, key);
    return key;
  };
  const learnValue = (key: Key): number => {
    const [, value] = find(declared.members, key) ?? [];
    if (value === undefined) throw unsupported(`${declared.name} has no member for ${key}`);
    values.set(key, value);
    return value;
  };
  return converted<number, Key>(
    int,
    (value) => keys.get(value) ?? learnKey(value),
    (key) => values.get(key as Key) ?? learnValue(key as Key),
  );
}

/**
 * Its values are the keys. A declared member is a key if its name is one of the list `prefixes` followed by that key,
 * whatever the case and the underscores. Any other member is refused as not supported, and any other number with `code`.
 */
export function enumeration<const Key extends string>(
  prefixes: string,
  keys: readonly Key[],
  code?: HipErrorCode,
): CType<Key> {
  const keysByName = once(() => {
    const tails = keys.map((key) => [simplified(key), key] as const);
    const heads = expand(simplified(prefixes));
    return new Map(heads.flatMap((head) => tails.map(([tail, key]) => [head + tail, key])));
  });
  const unfitted = (): never => {
    throw new TypeError(`${prefixes} has no numbers until it is fitted to a declared enum`);
  };
  return {
    ...int,
    read: unfitted,
    write: unfitted,
    fitted(declared: Layout): CType<Key> {
      checkFit(declared.kind === "enum", declared, "is no enum");
      return inDeclared(declared, keysByName, code);
    },
  };
}
