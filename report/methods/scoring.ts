// The methods' sections on how replies became scores, and scores became intervals and ranks.
import { sumOf } from "../../base/statistics/moments.ts";
import { counted, withCommas } from "../../base/wording.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { JURY_SCORE } from "../../stages/metric/jury.ts";
import { METRICS } from "../../stages/metric/listing.ts";
import { numberText, statisticText } from "../display.ts";
import type { Leaderboard } from "../leaderboard/leaderboard.ts";
import { MIN_BENCHMARKS_FOR_VARIANCE } from "../leaderboard/standings.ts";
import { citing, type Prose, type Section, type Sentence } from "./document.ts";
import { INTERVAL_NAMES, type IntervalMethod, listAll } from "./phrases.ts";
import { ratingsBlocks } from "./ratings.ts";
import {
  benchmarksPhrase,
  byBenchmark,
  byColumn,
  groupedBy,
  type Run,
  scoped,
  scopeOf,
  spelled,
  statements,
  valuesPhrase,
} from "./runs.ts";
import { EFRON, FAY_LUMBARD, HELM, HOLM, KORN_GRAUBARD, MCNEMAR, SHROUT_FLEISS, WILSON, type Work } from "./works.ts";

const isJudged = ({ manifest: { jury }, column }: Run): boolean =>
  jury !== null && column.metric === (jury.metric ?? JURY_SCORE);

/** The first sentence of a built-in metric's description, as an aside. */
const definitionOf = (metric: string): string => {
  const [first] = METRICS.find(({ name }) => name === metric)?.description.split(/\.(?: |$)/) ?? [];
  return first ? ` (${first.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase())})` : "";
};

const metricPhrase = (run: Run): string => {
  const { metric, lower_is_better } = run.column;
  const source = run.manifest.attached?.find((each) => each.metric === metric)?.source;
  if (isJudged(run) && run.manifest.jury?.yes_no) return `the share of replies that were judged right (${metric})`;
  if (isJudged(run)) return `the jury's rating (${metric})`;
  return `${metric}${source ? `, as given by ${source}` : definitionOf(metric)}${lower_is_better ? ", for which lower is better" : ""}`;
};

export const scoringSection = (runs: readonly Run[]): Section => {
  const paragraph = [
    citing`The main metric was ${valuesPhrase(runs, metricPhrase)}.`,
    ...statements(runs, ({ classes }) =>
      classes?.positive ? `the positive class was "${classes.positive}"` : undefined,
    ),
    ...statements(
      runs,
      ({ attached = [] }) =>
        attached.length > 0 &&
        listAll(attached.map(({ metric, source }) => `the scores for ${metric} were supplied by ${source}`)),
    ),
    ...statements(
      runs,
      ({ plugins = [] }) =>
        plugins.length > 0 &&
        `our own code provided ${listAll(plugins.map(({ kind, name }) => `the ${kind} ${name}`))}`,
    ),
    runs.some(({ manifest }) => manifest.model.reasoning) &&
      "A model's reasoning was separated from its answer, and only the answer was scored.",
  ];
  return { title: "Scoring", blocks: [{ paragraph }] };
};

const juryClause = ({ jury }: Manifest): string | undefined => {
  if (jury === null) return undefined;
  const { judges, checklist, yes_no, criteria, scale, quorum } = jury;
  const graded = yes_no
    ? `with a yes (1) or a no (0)${yes_no.extracts ? ", after picking out its answer in a separate call" : ""}`
    : checklist
      ? "against each item of its instance's checklist"
      : `from ${scale.join(" to ")} for ${listAll(criteria)}`;
  const names = listAll(judges.map(({ name }) => name));
  return judges.length > 1
    ? `a jury of ${spelled(judges.length, "model")} (${names}) rated each reply ${graded}, and a reply needed ${quorum === judges.length ? "a valid verdict from each" : `at least ${spelled(quorum, "valid verdict")}`}`
    : `a single judge, ${names}, rated each reply ${graded}`;
};

/** With more models than this, the agreement on a benchmark is given as a range. */
const MOST_AGREEMENTS_LISTED = 3;

const agreementSentences = (judged: readonly Run[]): Sentence[] => {
  const juries = judged.filter(({ cell }) => (cell.jury?.judges.length ?? 0) > 1);
  const measured = byColumn(juries).flatMap((own) => {
    const known = own.flatMap(({ model, cell }) => (cell.jury?.agreement ? [{ model, ...cell.jury.agreement }] : []));
    const values = known.map(({ value }) => value);
    const figures =
      known.length > MOST_AGREEMENTS_LISTED
        ? `ranged from ${numberText(Math.min(...values))} to ${numberText(Math.max(...values))} over the replies of ${spelled(known.length, "model")}`
        : `was ${listAll(known.map((each) => `${statisticText(each)} for the replies of ${each.model}`))}`;
    return known.length > 0 ? `On ${own[0].column.title} it ${figures}.` : [];
  });
  const unknown = juries.filter(({ cell }) => !cell.jury?.agreement);
  return [
    measured.length > 0 &&
      citing`We measured the judges' agreement by the intraclass correlation ICC(3,k)${SHROUT_FLEISS}, on the replies that all of them rated.`,
    ...measured,
    unknown.length > 0 &&
      `The judges' agreement could not be computed${scopeOf(unknown, juries)}, because their verdicts were withheld, too few or without variation.`,
  ];
};

const judgeSentences = (judged: readonly Run[]): Sentence[] => {
  const verdicts = judged.flatMap(({ manifest }) => manifest.jury?.judges.map((judge) => judge.verdicts) ?? []);
  const failed = sumOf(verdicts.map(({ invalid, unanswered }) => invalid + unanswered));
  const asked = counted(failed + sumOf(verdicts.map(({ valid }) => valid)), "verdict");
  const selfJudged = judged.filter(({ cell }) => cell.jury?.judges.some(({ judges_itself }) => judges_itself));
  const outliers = groupedBy(
    judged,
    ({ cell }) => cell.jury?.judges.flatMap(({ name, is_outlier }) => (is_outlier ? name : [])) ?? [],
  );
  return [
    failed > 0
      ? `Of the ${asked} requested, ${withCommas(failed)} ${failed > 1 ? "were" : "was"} invalid or not given.`
      : `All ${asked} were valid.`,
    selfJudged.length > 0 &&
      `The replies of ${listAll(selfJudged.map(({ model }) => model))} were rated by a jury that included the same model, which may favour them.`,
    ...outliers.map(([name, some]) =>
      scoped(
        scopeOf(some, judged),
        `the judge ${name} agreed with the others much less than they did with each other; its verdicts were kept`,
      ),
    ),
  ];
};

export const jurySection = (runs: readonly Run[], board: Leaderboard): Section => {
  const judged = runs.filter(({ manifest }) => manifest.jury);
  const design = [
    ...statements(runs, juryClause),
    judged.some(({ manifest }) => manifest.jury?.yes_no) &&
      "A reply that held no answer counted as a no without being judged.",
    judged.some(({ manifest }) => !manifest.jury?.checklist && !manifest.jury?.yes_no) &&
      "A reply's rating is the mean over the criteria and over the judges who gave a valid verdict. An empty reply received the lowest rating without being judged.",
  ];
  const blocks =
    judged.length > 0
      ? [{ paragraph: design }, { paragraph: [...judgeSentences(judged), ...agreementSentences(judged)] }]
      : [];
  return { title: "Judges and their agreement", blocks: [...blocks, ...ratingsBlocks(runs, board)] };
};

const INTERVAL_WORKS: Readonly<Partial<Record<IntervalMethod, Work>>> = {
  wilson: WILSON,
  bootstrap: EFRON,
  "clustered-wilson": KORN_GRAUBARD,
};

const intervalPhrase = ({ manifest, column }: Run): Prose => {
  const method = manifest.scores[column.metric]?.interval;
  return method ? citing`${INTERVAL_NAMES[method]}${INTERVAL_WORKS[method]}` : "not available";
};

const comparisonSentences = (runs: readonly Run[], { variant_tables }: Leaderboard): Sentence[] => {
  const hasRivals = byColumn(runs).some((own) => own.filter(({ cell }) => cell.rank).length > 1);
  const paired =
    (byColumn(runs).some(({ length }) => length > 1) || variant_tables !== undefined) &&
    citing`A single paired difference is reported with no correction for multiple comparisons: with McNemar's test and its matching interval${FAY_LUMBARD} for independent scores of 0 or 1, and otherwise with a permutation test and the interval that it implies.`;
  if (!hasRivals && !variant_tables) return [paired];
  const compared = [hasRivals && "models", variant_tables && "variants of a benchmark"].filter(Boolean).join(" and ");
  return [
    citing`To rank ${compared}, we compared every pair on the same instances, with McNemar's exact test${MCNEMAR} for scores of 0 or 1 and otherwise with a paired t test that allows for any clusters.`,
    citing`Tests were two-sided at the 5% level, after Holm's correction${HOLM} over all pairs, and each rank is given with the range of ranks that these tests cannot exclude.`,
    paired,
  ];
};

const averageSentences = (runs: readonly Run[], { tables: [overall] }: Leaderboard): Sentence[] => {
  if (byBenchmark(runs).length < 2 || overall === undefined) return [];
  const uncounted = runs.filter(({ column }) =>
    overall.columns.some((each) => each.column === column.id && each.counted === false),
  );
  const counts = runs.filter((run) => !uncounted.includes(run));
  const rescaled = groupedBy(counts, ({ column }) => column.rescaling ?? []);
  return [
    overall.standings.some(({ macro_average }) => macro_average) &&
      `A model's macro-average is the unweighted mean of its main scores over the benchmarks, on a scale from 0 to 1${rescaled.map(([formula, some]) => `; a score s on ${benchmarksPhrase(some, runs)} was rescaled as ${formula}`).join("")}.`,
    byBenchmark(counts).some((own) => byColumn(own).length > 1) &&
      "A benchmark with several variants counts once, at their mean.",
    uncounted.length > 0 &&
      counts.length > 0 &&
      `The averages leave out ${benchmarksPhrase(uncounted, runs)}, for the reasons given with the tables.`,
    overall.standings.some(({ macro_average }) => macro_average?.ci95) &&
      `The macro-average's interval reflects the sampling of instances${byBenchmark(counts).length < MIN_BENCHMARKS_FOR_VARIANCE ? ", and not the choice of benchmarks" : `, and also the variation between benchmarks if at least ${MIN_BENCHMARKS_FOR_VARIANCE} of them are independent`}.`,
    overall.standings.some(({ mean_win_rate }) => mean_win_rate) &&
      citing`The mean win rate${HELM} is the share of the other models that a model outscores on a benchmark, with ties counting half, averaged over the benchmarks.`,
  ];
};

const perturbationPhrase = ({ stability }: Manifest): string | false => {
  const applied =
    stability?.perturbations.map(({ label, changed }) => `${label} (${counted(changed, "instance")} changed)`) ?? [];
  return (
    applied.length > 0 &&
    `we also asked each instance again under ${listAll(applied)}; the main score is that of the original instances, and we report the score under each perturbation with its paired difference, the mean of each instance's worst score, and the share of changed instances whose answer flipped`
  );
};

const trialsPhrase = ({ stability, sample: { trials } }: Manifest): string | false =>
  stability !== undefined &&
  trials > 1 &&
  `we also report the mean of each instance's worst score in its ${trials} trials, and the share of instances whose trials gave different answers`;

export const statisticsSection = (runs: readonly Run[], board: Leaderboard): Section => {
  const clusters = statements(runs, ({ scores, main_metric }) => {
    const count = scores[main_metric]?.clusters;
    return (
      count !== undefined &&
      `intervals and tests allow for instances that are not independent, in ${counted(count, "cluster")}`
    );
  });
  return {
    title: "Statistical analysis",
    blocks: [
      {
        paragraph: [
          citing`The 95% confidence interval of a score is ${valuesPhrase(runs, intervalPhrase)}.`,
          ...clusters,
          ...statements(runs, perturbationPhrase),
          ...statements(runs, trialsPhrase),
          ...comparisonSentences(runs, board),
        ],
      },
      { paragraph: averageSentences(runs, board) },
    ],
  };
};
