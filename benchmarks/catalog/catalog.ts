// The catalog: every built-in benchmark that entries.ts lists, in the order of their names.
import * as entries from "./entries.ts";
import type { CatalogEntry } from "./entry.ts";

export const CATALOG: readonly CatalogEntry[] = Object.values(entries)
  .flat()
  .sort((a, b) => (a.name < b.name ? -1 : 1));
