// The report of `titer compare`. These types ship with the library, so they must not depend on any package.

export interface ComparedResult {
  readonly manifest: string;
  readonly name: string;
  /** The mean over the shared instances. */
  readonly mean: number;
  /** The number of shared instances on which this result has the higher value. It is 0 if the test is "bootstrap". */
  readonly higher: number;
}

export interface Comparison {
  readonly first: ComparedResult;
  readonly second: ComparedResult;
  readonly metric: string;
  readonly test: "mcnemar" | "permutation" | "bootstrap";
  readonly n: number;
  readonly clusters: number;
  /** The first result's mean minus the second's. */
  readonly difference: number;
  readonly ci95: readonly [number, number] | null;
  readonly p_value: number;
  readonly distinguishable: boolean;
  readonly smallest_detectable_difference: number | null;
  /** The limitations of the comparison, followed by the caveats of the two results. */
  readonly caveats: readonly string[];
}

/** How the first result's replies did against the second's, in the judges' view. */
export interface WinsAndLosses {
  /** How many pairs have a verdict. It is the sum of the wins, ties and losses. */
  readonly n: number;
  /** How many pairs lack a valid verdict. They are in no other figure. */
  readonly missing: number;
  readonly wins: number;
  readonly ties: number;
  readonly losses: number;
  /** The share of wins, where a tie counts as half a win. It is null if `n` is 0. */
  readonly win_rate: number | null;
  /** The 95% interval of `win_rate`. */
  readonly ci95: readonly [number, number] | null;
  readonly p_value: number | null;
  readonly distinguishable: boolean;
  /** The share of verdicts that differed between the two orders, over the `n` pairs that judges were asked about. */
  readonly order_changed: {
    readonly mean: number | null;
    readonly n: number;
    readonly ci95: readonly [number, number] | null;
  };
}
