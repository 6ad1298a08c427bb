// Win rates, as HELM defines them.

/** Means that are equal but for the order of their sums must tie. */
export const settled = (value: number): number => Number(value.toPrecision(12));

/** For each value, the share of the others that it exceeds, a tie counting half. Alone, a value has no rate. */
export const winRates = (values: readonly (number | null)[]): (number | null)[] => {
  const present = values.filter((value) => value !== null).map(settled);
  return values.map((value) => {
    if (value === null || present.length < 2) return null;
    const own = settled(value);
    const [beaten, tied] = [present.filter((other) => other < own), present.filter((other) => other === own)];
    return (beaten.length + (tied.length - 1) / 2) / (present.length - 1);
  });
};
