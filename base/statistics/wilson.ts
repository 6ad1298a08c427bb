// Wilson's score interval for a share.
import type { Interval } from "./moments.ts";

/** The standard normal value that leaves 2.5% in each tail. */
export const Z_95 = 1.959963984540054;

/** Wilson's 95% score interval for a proportion. */
export const wilson = (share: number, n: number): Interval => {
  const weight = (Z_95 * Z_95) / n;
  const centre = (share + weight / 2) / (1 + weight);
  const half = (Z_95 * Math.sqrt((share * (1 - share) + weight / 4) / n)) / (1 + weight);
  return [share === 0 ? 0 : centre - half, share === 1 ? 1 : centre + half];
};
