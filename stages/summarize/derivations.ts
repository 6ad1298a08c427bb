// Figures of a whole run that follow from per-instance numbers, so that a bundle without text can check them.
import { CALIBRATION_METRICS, calibrationOf } from "./calibration.ts";

export interface Derivation {
  readonly metrics: readonly string[];
  readonly from: readonly string[];
  /** Each row has one instance's values of `from` in one trial. It leaves out what is undefined for them. */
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
];
