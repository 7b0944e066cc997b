// The little that the compiler reads from LLVM's metadata: source lines, loop hints, branch weights and annotations.
import type { SourceLocation } from "./model.js";
import { nameIn, unquote } from "./tokens.js";

export class Metadata {
  private readonly nodes = new Map<string, string>();
  private readonly locations = new Map<string, SourceLocation>();
  private readonly files = new Map<string, string>();

  /** `line` is such as `!7 = !{...}`. */
  add(line: string): void {
    const end = line.indexOf(" ");
    this.nodes.set(line.slice(0, end), line.slice(end + 3));
  }

  /** Of a DILocation or a DISubprogram. */
  location(id: string | undefined): SourceLocation | undefined {
    if (id === undefined) return undefined;
    let location = this.locations.get(id);
    if (!location) {
      location = {
        file: this.fileOf(this.field(id, "file") ?? this.field(this.field(id, "scope"), "file")),
        line: Number(this.field(id, "line") ?? 0),
        column: Number(this.field(id, "column") ?? 0),
        inlinedAt: this.location(this.field(id, "inlinedAt")),
      };
      this.locations.set(id, location);
    }
    return location;
  }

  /** Whether this describes a variable with a name, whose type or elements are not const. */
  lacksConst(expression: string | undefined): boolean {
    const variable = this.field(expression, "var");
    if (this.field(variable, "name") === undefined) return false;
    let type = this.field(variable, "type");
    while (/_(typedef|array_type|volatile_type)$/.test(this.field(type, "tag") ?? ""))
      type = this.field(type, "baseType");
    return this.field(type, "tag") !== "DW_TAG_const_type";
  }

  unrollHint(id: string | undefined): string | undefined {
    return this.members(id).find((member) => member.startsWith('!{!"llvm.loop.unroll.'));
  }

  /** Which of two successors is by far the likelier. */
  likelySuccessor(id: string | undefined): 0 | 1 | undefined {
    const weights = /i32 (\d+), i32 (\d+)}/.exec(this.nodes.get(id ?? "") ?? "");
    if (!weights) return undefined;
    const ratio = Number(weights[1]) / Number(weights[2]);
    if (ratio > 100) return 0;
    return ratio < 0.01 ? 1 : undefined;
  }

  /** What clang 19 says of kernels, such as `kernel` and `maxntidx`. */
  annotations(): { symbol: string; key: string; value: number }[] {
    return this.members("!nvvm.annotations").flatMap((member) => {
      const match = /^!\{ptr (@.+?), !"(\w+)", i32 (\d+)/.exec(member);
      return match ? [{ symbol: nameIn(match[1]!), key: match[2]!, value: Number(match[3]) }] : [];
    });
  }

  private members(id: string | undefined): string[] {
    return (this.nodes.get(id ?? "")?.match(/!\d+/g) ?? []).map((member) => this.nodes.get(member) ?? "");
  }

  field(id: string | undefined, name: string): string | undefined {
    const text = this.nodes.get(id ?? "") ?? "";
    const start = text.indexOf(`${name}: `);
    return start < 0 ? undefined : /^("[^"]*"|[^,)]*)/.exec(text.slice(start + name.length + 2))![0];
  }

  private fileOf(id = ""): string {
    if (!this.files.has(id)) this.files.set(id, unquote(this.field(id, "filename") ?? '""'));
    return this.files.get(id)!;
  }
}
