// Small helpers for maps and records.

/** Returns the map's value for a key, and creates it first if there is none. */
export const getOrMake = <Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value => {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
};
