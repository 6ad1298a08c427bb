// Win rates, as HELM defines them.

/** Rounds to 12 digits, so that two means tie if they differ only by the order in which their values were added. */
export const settled = (value: number): number => Number(value.toPrecision(12));

/** For each value, the fraction of the others that it exceeds. A tie counts as half. A lone value has no rate. */
export const winRates = (values: readonly (number | null)[]): (number | null)[] => {
  const present = values.filter((value) => value !== null).map(settled);
  return values.map((value) => {
    if (value === null || present.length < 2) return null;
    const own = settled(value);
    const [beaten, tied] = [present.filter((other) => other < own), present.filter((other) => other === own)];
    return (beaten.length + (tied.length - 1) / 2) / (present.length - 1);
  });
};
