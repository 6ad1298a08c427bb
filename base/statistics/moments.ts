// Sums and means. They add in the order given, so that the same values always give the same last digit.

export type Interval = readonly [number, number];

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

export const meanOf = (values: readonly number[]): number => sumOf(values) / values.length;

/** The sum of the squared distances from the mean. */
export const sumOfSquares = (values: readonly number[]): number => {
  const mean = meanOf(values);
  return sumOf(values.map((value) => (value - mean) ** 2));
};
