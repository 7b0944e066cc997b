// Finds a vendor's shared library where the dynamic loader would find hipts's stand-in for it first.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import { isToolkitFolder } from "./environment.js";
import { entriesMatching, pathList } from "./search.js";

const loaderCache = "/etc/ld.so.cache";

/** The names or paths to give `dlopen`, in order, to load the vendor's own library of this name. */
export function vendorLibraryPaths(name: string): string[] {
  if (isAbsolute(name) || !process.env.LD_LIBRARY_PATH?.split(delimiter).some(isToolkitFolder)) return [name];
  // The loader read LD_LIBRARY_PATH when this process began, so its search has to be done here without that folder.
  const inFolders = (folders: readonly string[]): string[] => folders.map((folder) => resolve(folder, name));
  const paths = [...inFolders(pathList("LD_LIBRARY_PATH")), ...cachedPaths(name), ...inFolders(systemFolders())];
  return paths.filter(existsSync);
}

export function systemFolders(): string[] {
  return [...entriesMatching("/usr/lib", /-linux-gnu$/), "/usr/lib64", "/usr/lib"];
}

/** In each of its formats, the loader's cache holds the libraries' whole paths as C strings. */
function cachedPaths(name: string): string[] {
  const strings = existsSync(loaderCache) ? readFileSync(loaderCache, "utf8").split("\0") : [];
  return strings.filter((path) => isAbsolute(path) && path.endsWith(`/${name}`));
}
