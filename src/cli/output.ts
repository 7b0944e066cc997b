// How commands print: as JSON, or as text for people.

export interface OutputOptions {
  readonly json?: boolean;
}

export function print<Report>(report: Report, { json }: OutputOptions, asText: (report: Report) => string[]): void {
  console.log(json ? JSON.stringify(report, undefined, 2) : asText(report).join("\n"));
}

/** Lines with the rows' cells in columns. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return rows.map((row) => (indent + row.map((cell, index) => cell.padEnd(widths[index]!)).join("  ")).trimEnd());
}

/** Groups of lines, with an empty line between them. */
export function paragraphs(groups: readonly (readonly string[])[]): string[] {
  return groups.flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}
