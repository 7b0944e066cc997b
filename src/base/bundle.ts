// Whether this code runs from a bundle that scripts/bundle.js makes, which replaces this file.
//
// Node takes longer to load hundreds of modules than to start. So the `hipts` command and a program's server run from
// one file, and `import "hipts"` loads a few from dist/bundled/. The modules in dist/ work as they are too. `tsc` alone
// leaves dist/bundled/ pointing at them, so that the library is never older than they are, and so does the export
// condition "hipts-unbundled", with which the tests run.

export interface Bundle {
  /** What `digestOfOwnCode` gave for each part when the bundle was made. */
  readonly digests: Readonly<Record<string, string>>;
  /**
   * Has V8's compiled code kept for later starts. The functions that have run by then are what it holds.
   * `hasCompiled` says that those include the compiler's. The library's bundle keeps none.
   */
  keepCompiledCode(hasCompiled: boolean): void;
}

export const bundle: Bundle | undefined = undefined;
