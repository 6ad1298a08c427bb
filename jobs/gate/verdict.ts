// Decides whether a score passes a gate, and says why in a sentence.
import { mcNemar } from "../../base/statistics/mcnemar.ts";
import type { Interval } from "../../base/statistics/moments.ts";
import { counted } from "../../base/wording.ts";
import type { Comparison } from "../../manifests/audit/comparison.ts";
import type { GateEntry } from "../../project/project-file.ts";
import type { MetricScale } from "../../report/leaderboard/scale.ts";
import type { Score } from "../../report/types.ts";

export interface Verdict {
  readonly ok: boolean;
  readonly reason: string;
}

export const failed = (reason: string): Verdict => ({ ok: false, reason });

/** A sum of decimals such as 0.1 is not exact, and a score that meets its limit must not fail for that. */
const ROUNDING_ERROR = 1e-12;

/** Three decimals, or as many more as it takes to show that the value is not the limit. */
const besideLimit = (value: number, limit: number): string => {
  const isEqual = Math.abs(value - limit) <= ROUNDING_ERROR;
  const shows = (digits: number): boolean =>
    Math.sign(Number(value.toFixed(digits)) - limit) === Math.sign(value - limit);
  return value.toFixed(isEqual ? 3 : ([3, 4, 5, 6].find(shows) ?? 12));
};

/** A threshold is checked against the score itself. The reason says so if other instances could give another verdict. */
export const thresholdVerdicts = ({ at_least, at_most }: GateEntry, { mean, ci95, n }: Score): Verdict[] =>
  [
    { limit: at_least, sign: 1, passes: "is at least", fails: "is below" },
    { limit: at_most, sign: -1, passes: "is at most", fails: "is above" },
  ].flatMap(({ limit, sign, passes, fails }) => {
    if (limit === undefined) return [];
    if (mean === null) return [failed("No instance has a value of this metric.")];
    const ok = sign * (mean - limit) >= -ROUNDING_ERROR;
    const isClose = ci95 !== null && ci95[0] < limit && limit < ci95[1];
    const doubt = isClose ? ` With ${counted(n, "instance")}, its 95% interval includes ${limit}.` : "";
    return [{ ok, reason: `${besideLimit(mean, limit)} ${ok ? passes : fails} ${limit}.${doubt}` }];
  });

type Paired = Pick<Comparison, "test" | "n" | "clusters" | "difference" | "ci95">;

/**
 * The permutation test's interval is 0 to 0 if no instance differs, however few there are. For a score of right and
 * wrong answers, it is made at least as wide as McNemar's would be in that case. So is the bootstrap's.
 */
const intervalOf = (
  { ci95, test, clusters, difference }: Paired,
  { isRightOrWrong, support = clusters }: Margin,
): Interval | null => {
  if (ci95 === null || test === "mcnemar" || !isRightOrWrong) return ci95;
  const [, unseen = 0] = mcNemar(0, 0, Math.min(clusters, support)).ci95 ?? [];
  return [Math.min(ci95[0], difference - unseen), Math.max(ci95[1], difference + unseen)];
};

interface Margin extends Pick<MetricScale, "sign"> {
  readonly tag: string;
  readonly margin: number;
  /** Whether the metric marks each reply 0 or 1, or is a clinical measure that is computed from such marks. */
  readonly isRightOrWrong: boolean;
  /** How many independent instances the score rests on, if not on all the pairs. PPV rests only on the positive calls. */
  readonly support?: number;
}

/**
 * A test of non-inferiority: the run passes only if the whole interval is within the margin. The comparison's first
 * result is the run's, and its second is the tag's.
 */
export const marginVerdict = (paired: Paired, settings: Margin): Verdict => {
  const { tag, margin, sign } = settings;
  const interval = intervalOf(paired, settings);
  const signed = (value: number): string => (value > 0 ? "+" : "") + besideLimit(value, -sign * margin);
  const details = [
    interval ? `95% interval ${interval.map(signed).join(" to ")}` : "no interval",
    counted(paired.n, "pair") + (paired.clusters < paired.n ? ` in ${counted(paired.clusters, "cluster")}` : ""),
    ...(sign < 0 ? ["lower is better"] : []),
  ];
  const change = `This result minus ${tag}'s is ${signed(paired.difference)} (${details.join(", ")}).`;
  const isWithin = (interval ?? []).map((limit) => sign * limit >= -margin - ROUNDING_ERROR);
  if (isWithin.includes(true) && !isWithin.includes(false))
    return { ok: true, reason: `It is no worse than ${tag} by more than ${margin}. ${change}` };
  if (isWithin.includes(false) && !isWithin.includes(true))
    return failed(`It is worse than ${tag} by more than ${margin}. ${change}`);
  return failed(
    `There are too few instances to decide whether it is worse than ${tag} by more than ${margin}. ${change} Use more instances, or a wider margin.`,
  );
};
