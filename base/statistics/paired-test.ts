// What a test of a paired difference gives.
import type { Interval } from "./moments.ts";

export const LEVEL = 0.05;
export const POWER = 0.8;
/** With fewer pairs that differ, even a clean sweep has a p-value above the level. */
export const FEWEST_DIFFERING = 6;

export interface PairedTest {
  /** It leaves out 0 exactly when `p` is below the level. Null where there are too few pairs to bound it. */
  readonly ci95: Interval | null;
  /** Two-sided. */
  readonly p: number;
  /** The smallest true difference that such a sample would show with that power. Null where that can't be told. */
  readonly detectable: number | null;
}
