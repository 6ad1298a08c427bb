// Small helpers for maps and records.

/** Returns the map's value for a key, and creates it first if there is none. */
export const getOrCreate = <Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value => {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
};

/** The entries sorted by key, in an order that does not depend on the locale. */
export const sortedEntries = <A>(record: Readonly<Record<string, A>>): [string, A][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
