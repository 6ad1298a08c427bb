// The result and the thresholds that the paired tests share.
import type { Interval } from "./moments.ts";

export const SIGNIFICANCE_LEVEL = 0.05;
export const POWER = 0.8;
/** If fewer pairs than this differ, the result is not significant even when one side wins them all. */
export const MIN_DIFFERING = 6;

export interface PairedTest {
  /** It excludes 0 exactly when `p` is significant. It is null if there are too few pairs to bound it. */
  readonly ci95: Interval | null;
  /** The two-sided p-value. */
  readonly p: number;
  /** The smallest true difference that a sample like this would detect with `POWER`, or null if that is unknown. */
  readonly detectable: number | null;
}
