// The jury of a HELM run, from its metric's settings and the verdicts in its annotations.
import { isObject } from "../../base/json.ts";
import { JURY_SCORE } from "../../stages/metric/jury.ts";
import type { Range } from "../../stages/records.ts";
import type { Asked, Part } from "./parts.ts";
import type { HelmRun } from "./read-folder.ts";

type Fields = Readonly<Record<string, unknown>>;

export interface RecordedJury {
  readonly metric: string;
  /** The key of its annotations. */
  readonly annotator: string;
  /** HELM's labels for them. */
  readonly judges: readonly [string, ...string[]];
  readonly criteria: readonly [string, ...string[]];
  readonly scale: Range;
  readonly quorum: number;
}

export const JUDGE_PROMPT = "prompt_text";
const USUAL_SCALE: Range = [1, 5];

export const annotationOf = ({ state }: Asked, annotator: string): Fields => {
  const annotation = state.annotations?.[annotator];
  return isObject(annotation) ? annotation : {};
};

const criteriaIn = (verdict: unknown): string[] =>
  isObject(verdict) ? Object.keys(verdict).filter((key) => isObject(verdict[key]) && "score" in verdict[key]) : [];

const orElse = (names: readonly string[], name: string): [string, ...string[]] => [names[0] ?? name, ...names.slice(1)];

/** A judge may add a criterion of its own, or drop one. */
const usualCriteria = (verdicts: readonly unknown[]): string[] => {
  const given = verdicts.map(criteriaIn).filter((criteria) => criteria.length > 0);
  return [...new Set(given.flat())].filter(
    (criterion) => 2 * given.filter((criteria) => criteria.includes(criterion)).length >= given.length,
  );
};

export const juryOf = ({ spec, origin }: HelmRun, { cases }: Part): RecordedJury | undefined => {
  const asked = cases.flat();
  const settings = spec.metric_specs.find(({ class_name }) => class_name.endsWith(".LLMJuryMetric"))?.args;
  const annotator =
    [...new Set(asked.flatMap(({ state }) => Object.keys(state.annotations ?? {})))].find((name) =>
      asked.some((each) => {
        const annotation = annotationOf(each, name);
        return (
          JUDGE_PROMPT in annotation || Object.values(annotation).some((verdict) => criteriaIn(verdict).length > 0)
        );
      }),
    ) ?? "";
  // Before HELM had one class for juries, each benchmark's metric was named after its annotator.
  const older = `${annotator}_accuracy`;
  const named = typeof settings?.metric_name === "string" ? settings.metric_name : undefined;
  const metric = origin?.jury?.metric ?? named ?? (asked.some(({ stats }) => stats.has(older)) ? older : undefined);
  const entries = asked.flatMap((each) => Object.entries(annotationOf(each, annotator)));
  const criteria = usualCriteria(entries.map(([, verdict]) => verdict));
  const isJudged = entries.some(([key]) => key === JUDGE_PROMPT) && criteria.length > 0;
  if (metric === undefined && !isJudged) return undefined;

  const seated = [
    ...Object.keys(isObject(settings?.annotator_models) ? settings.annotator_models : {}),
    ...entries.flatMap(([key, verdict]) => (verdict === null || criteriaIn(verdict).length > 0 ? [key] : [])),
  ];
  const judges = orElse([...new Set(seated)], "judge");
  return {
    metric: metric ?? JURY_SCORE,
    annotator,
    judges,
    criteria: orElse(criteria, "score"),
    scale: origin?.jury?.scale ?? USUAL_SCALE,
    quorum: origin?.jury?.quorum ?? judges.length,
  };
};
