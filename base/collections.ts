// Small helpers for maps and records.

/** Returns the map's value for a key, and creates it first if there is none. */
export const getOrCreate = <Key, Value>(
  map: { has(key: Key): boolean; get(key: Key): Value | undefined; set(key: Key, value: NoInfer<Value>): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value => {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
};

/** Makes a pure function compute its value once for each object. The objects must never be changed. */
export const oncePerObject = <Subject extends object, Value>(
  compute: (subject: Subject) => Value,
): ((subject: Subject) => Value) => {
  const values = new WeakMap<Subject, Value>();
  return (subject: Subject): Value => getOrCreate(values, subject, () => compute(subject));
};

/** The entries sorted by key, in an order that does not depend on the locale. */
export const sortedEntries = <A>(record: Readonly<Record<string, A>>): [string, A][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
