// Builds one result's part of the site: its provenance, an index of its instances, and the chunks that hold them.
import * as Effect from "effect/Effect";
import { meanOf } from "../../base/statistics/moments.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { CallDates } from "../../manifests/call-dates.ts";
import { nodesOf } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { DatedResult } from "../citation.ts";
import { scaleOf } from "../leaderboard/scale.ts";
import { chunksOf, dataScript, type LazyFiles, openOutput } from "./chunks.ts";
import {
  dataPath,
  type InstanceIndex,
  type MetricValues,
  type ResultData,
  type ShownTrial,
  type Templates,
} from "./data.ts";
import { mediaSourceOf } from "./media.ts";
import { provenanceOf } from "./provenance.ts";
import { questionSourceOf } from "./questions.ts";
import { replyTextOf, type TrialText } from "./replies.ts";
import { NO_TEMPLATES, templatesOf } from "./templates.ts";

export interface ShownResult extends DatedResult {
  /** Whether its text may be shown. If not, no output that holds text is opened. */
  readonly text: boolean;
  /** The mean duration of a call in seconds. Manifests do not record it, so a bundle's page has none. */
  readonly runtime?: number | null;
  /** Why calls failed, by the request's key. A bundle's page has none of these either. */
  readonly failures?: ReadonlyMap<string, string> | undefined;
  /** Takes the place of `calls`. It reads every reply, so a server leaves it until the result is opened. */
  readonly findCalls?: Effect.Effect<CallDates, AuditError, Blobs>;
}

const NO_TEXT: TrialText = { completions: [], scored: [], verdicts: [] };

const rightValueOf = (metric: string, manifest: Manifest): MetricValues["right"] => {
  const { range, sign } = scaleOf(manifest, metric);
  if ((range?.[1] ?? 1) !== 1 || sign === 0) return null;
  return sign < 0 ? 0 : 1;
};

const instancesOf = (
  { id, manifest, text: mayShow, failures }: ShownResult,
  templates: Templates,
): Effect.Effect<{ index: InstanceIndex | null; files: LazyFiles }, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { sample, metrics, main_metric, answers, jury } = manifest;
    const nodes = nodesOf(manifest, "values");
    if (!(yield* allSound(nodes.map(({ output }) => output)))) return { index: null, files: new Map() };

    const ids: string[] = [];
    const preferred = [main_metric, answers?.metric ?? main_metric];
    const wanted = [...new Set([...preferred, ...metrics])].map((metric) => ({
      metric,
      values: Array<number | null>(sample.instances).fill(null),
      isBinary: true,
    }));
    const families = yield* Effect.forEach(nodes, (node) =>
      openOutput(manifest, node, "values", (record, position) => {
        ids[position] = record.id;
        for (const column of wanted) {
          const given = record.trials.flatMap((trial) => trial?.[column.metric] ?? []);
          // As in the scores, an instance counts only if no trial lacks its value, and the metric applies to one.
          if (given.length === 0 || record.trials.some((trial) => trial?.[column.metric] === undefined)) continue;
          column.values[position] = meanOf(given);
          column.isBinary &&= given.every((value) => value === 0 || value === 1);
        }
      }),
    );
    const measured = wanted
      .filter(({ values }) => values.some((value) => value !== null))
      .map((each): MetricValues => ({ ...each, right: each.isBinary ? rightValueOf(each.metric, manifest) : null }));
    const shownMetric = measured.find(({ metric }) => preferred.includes(metric));

    const media = mayShow ? mediaSourceOf(manifest) : undefined;
    const source = mayShow ? questionSourceOf(manifest) : undefined;
    const text = source && (yield* replyTextOf(manifest, source, templates, failures));
    const records = (from: number, to: number): ShownTrial[][] => {
      const [values, texts] = [families.map((family) => family.slice(from, to)), text?.slice(from, to)];
      return ids.slice(from, to).map((_, index) =>
        Array.from({ length: sample.trials }, (_, trial) => ({
          values: values
            .flatMap((family) => Object.entries(family[index]?.trials[trial] ?? {}))
            .sort(([a], [b]) => metrics.indexOf(a) - metrics.indexOf(b)),
          ...(texts?.[index]?.[trial] ?? NO_TEXT),
        })),
      );
    };
    const { starts, files } = chunksOf(shortId(id), sample.instances, [...families, ...(text?.outputs ?? [])], records);
    const index: InstanceIndex = {
      starts,
      ids,
      ...(shownMetric ?? { metric: main_metric, values: ids.map(() => null), isBinary: false, right: null }),
      metrics: measured.map(({ metric }) => metric),
      flags: text?.flags ?? [],
      known: text?.known ?? [],
      criteria: jury?.criteria ?? [],
      text: source && text ? { questions: source.part } : mayShow ? "absent" : "withheld",
      media: media && (yield* allSound([media.node.output])) ? media.part : null,
    };
    return { index, files: new Map([...files, [dataPath(shortId(id), "values"), (): string => dataScript(measured)]]) };
  });

export const resultFiles = (result: ShownResult): Effect.Effect<LazyFiles, AuditError, Blobs> =>
  Effect.gen(function* () {
    const templates = result.text ? yield* templatesOf(result.manifest) : NO_TEMPLATES;
    const { index, files } = yield* instancesOf(result, templates);
    const data: ResultData = { ...(yield* provenanceOf(result, result.text)), instances: index, templates };
    return new Map([[dataPath(shortId(result.id)), (): string => dataScript(data)], ...files]);
  });
