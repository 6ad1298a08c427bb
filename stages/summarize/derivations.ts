// Scores of a whole run, such as perplexity. They are derived from per-instance numbers alone, so they can be verified
// in a bundle without text.
import { CALIBRATION_METRICS, calibrationOf } from "./calibration.ts";
import { CLASS_F1 } from "./class-f1.ts";

export interface Derivation {
  readonly metrics: readonly string[];
  readonly from: readonly string[];
  /** Set if the values in `from` are not scores, so that they get no mean. */
  readonly hidesSources?: boolean;
  /**
   * Each row has one instance's values of `from` in one trial. A score that is undefined for these rows is left out.
   */
  readonly derive: (rows: readonly (readonly number[])[]) => Readonly<Record<string, number | undefined>>;
}

export const DERIVATIONS: readonly Derivation[] = [
  {
    metrics: ["perplexity", "bits_per_byte", "logprob_per_byte"],
    from: ["logprob", "num_perplexity_tokens", "num_bytes"],
    derive: (rows) => {
      const total = (column: number): number => rows.reduce((sum, row) => sum + (row[column] ?? 0), 0);
      const [logprob, tokens, bytes] = [total(0), total(1), total(2)];
      return {
        perplexity: Math.exp(-logprob / tokens),
        bits_per_byte: -logprob / bytes / Math.LN2,
        logprob_per_byte: logprob / bytes,
      };
    },
  },
  {
    metrics: CALIBRATION_METRICS,
    from: ["max_prob", "exact_match"],
    derive: (rows) => calibrationOf(rows.map(([confidence = 0, right = 0]) => ({ confidence, right }))),
  },
  CLASS_F1,
];
