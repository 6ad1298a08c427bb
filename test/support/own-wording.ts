// A catalog benchmark with wording of our own, for tests that can't have the authors' source files.
import { fillEverywhere } from "../../benchmarks/arguments.ts";
import type { ArgumentValues, CatalogEntry } from "../../benchmarks/catalog/entry.ts";

/** Each cited string becomes its name in angle brackets, followed by what goes in its slots. */
export const withOwnWording = (entry: CatalogEntry, given: ArgumentValues = {}) => {
  const { wording, ...keys } = entry.define(given);
  const own = Object.entries(wording).map(([name, { slots = [] }]) => [name, `<${name}>${slots.join("|")}`]);
  return { name: entry.name, ...fillEverywhere(keys, Object.fromEntries(own)) };
};
