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
