// Reconstructs the jury of a HELM run from the settings of its metric and the verdicts in its annotations.
import { isObject } from "../../../base/json.ts";
import { JURY_SCORE } from "../../../stages/metric/jury.ts";
import type { Range } from "../../../stages/records.ts";
import type { RecordedRequest, RunPart } from "./parts.ts";
import type { HelmRun } from "./read-folder.ts";

type Fields = Readonly<Record<string, unknown>>;

export interface RecordedJury {
  readonly metric: string;
  /** The key under which each request's annotations hold the jury's verdicts. */
  readonly annotator: string;
  /** The labels that HELM gave the judges. */
  readonly judges: readonly [string, ...string[]];
  readonly criteria: readonly [string, ...string[]];
  readonly scale: Range;
  readonly quorum: number;
}

export const JUDGE_PROMPT = "prompt_text";
const DEFAULT_SCALE: Range = [1, 5];

export const annotationOf = ({ state }: RecordedRequest, annotator: string): Fields => {
  const annotation = state.annotations?.[annotator];
  return isObject(annotation) ? annotation : {};
};

const criteriaIn = (verdict: unknown): string[] =>
  isObject(verdict) ? Object.keys(verdict).filter((key) => isObject(verdict[key]) && "score" in verdict[key]) : [];

const nonEmptyOr = (names: readonly string[], name: string): [string, ...string[]] => [
  names[0] ?? name,
  ...names.slice(1),
];

/** The criteria that at least half of the verdicts have. A judge sometimes adds a criterion or drops one. */
const majorityCriteria = (verdicts: readonly unknown[]): string[] => {
  const given = verdicts.map(criteriaIn).filter((criteria) => criteria.length > 0);
  return [...new Set(given.flat())].filter(
    (criterion) => 2 * given.filter((criteria) => criteria.includes(criterion)).length >= given.length,
  );
};

export const juryOf = ({ spec, metadata }: HelmRun, { byInstance }: RunPart): RecordedJury | undefined => {
  const requests = byInstance.flat();
  const settings = spec.metric_specs.find(({ class_name }) => class_name.endsWith(".LLMJuryMetric"))?.args;
  const annotator =
    [...new Set(requests.flatMap(({ state }) => Object.keys(state.annotations ?? {})))].find((name) =>
      requests.some((each) => {
        const annotation = annotationOf(each, name);
        return (
          JUDGE_PROMPT in annotation || Object.values(annotation).some((verdict) => criteriaIn(verdict).length > 0)
        );
      }),
    ) ?? "";
  // In HELM's older releases, which have no LLMJuryMetric, a jury's metric is named after its annotator.
  const legacyName = `${annotator}_accuracy`;
  const named = typeof settings?.metric_name === "string" ? settings.metric_name : undefined;
  const metric =
    metadata?.jury?.metric ?? named ?? (requests.some(({ stats }) => stats.has(legacyName)) ? legacyName : undefined);
  const entries = requests.flatMap((each) => Object.entries(annotationOf(each, annotator)));
  const criteria = majorityCriteria(entries.map(([, verdict]) => verdict));
  const isJudged = entries.some(([key]) => key === JUDGE_PROMPT) && criteria.length > 0;
  if (metric === undefined && !isJudged) return undefined;

  const labels = [
    ...Object.keys(isObject(settings?.annotator_models) ? settings.annotator_models : {}),
    ...entries.flatMap(([key, verdict]) => (verdict === null || criteriaIn(verdict).length > 0 ? [key] : [])),
  ];
  const judges = nonEmptyOr([...new Set(labels)], "judge");
  return {
    metric: metric ?? JURY_SCORE,
    annotator,
    judges,
    criteria: nonEmptyOr(criteria, "score"),
    scale: metadata?.jury?.scale ?? DEFAULT_SCALE,
    quorum: metadata?.jury?.quorum ?? judges.length,
  };
};
