// Builds one result's part of the site: its provenance, an index of its instances, and the chunks that hold them.
import * as Effect from "effect/Effect";
import { meanOf } from "../../base/statistics/moments.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { nodesOf } from "../../manifests/cited.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { chunksOf, dataScript, type LazyFiles, openOutput } from "./chunks.ts";
import { dataPath, type InstanceIndex, type ResultData, type ShownTrial } from "./data.ts";
import { provenanceOf } from "./provenance.ts";
import { questionSourceOf } from "./questions.ts";
import { replyTextOf, type TrialText } from "./replies.ts";

export interface ShownResult extends ManifestFile {
  /** Whether its text may be shown. If not, no output that holds text is opened. */
  readonly text: boolean;
  /** The mean duration of a call in seconds. Manifests do not record it, so a bundle's page has none. */
  readonly runtime?: number | null;
}

const NO_TEXT: TrialText = { completions: [], scored: [], verdicts: [] };

const instancesOf = ({
  id,
  manifest,
  text: mayShow,
}: ShownResult): Effect.Effect<{ index: InstanceIndex | null; files: LazyFiles }, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { sample, metrics, main_metric, answers, jury } = manifest;
    const nodes = nodesOf(manifest, "values");
    if (!(yield* allSound(nodes.map(({ output }) => output)))) return { index: null, files: new Map() };

    const ids: string[] = [];
    const wanted = [...new Set([main_metric, answers?.metric ?? main_metric])].map((metric) => ({
      metric,
      values: Array<number | null>(sample.instances).fill(null),
      isBinary: true,
    }));
    const families = yield* Effect.forEach(nodes, (node) =>
      openOutput(manifest, node, "values", (record, position) => {
        ids[position] = record.id;
        for (const column of wanted) {
          const given = record.trials.flatMap((trial) => trial?.[column.metric] ?? []);
          // As in the scores, an instance counts only if every trial has a value.
          if (given.length < sample.trials) continue;
          column.values[position] = meanOf(given);
          column.isBinary &&= given.every((value) => value === 0 || value === 1);
        }
      }),
    );
    const shownMetric = wanted.find(({ values }) => values.some((value) => value !== null));

    const source = mayShow ? questionSourceOf(manifest) : undefined;
    const text = source && (yield* replyTextOf(manifest, source));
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
      ...(shownMetric ?? { metric: main_metric, values: ids.map(() => null), isBinary: false }),
      flags: text?.flags ?? [],
      known: text?.known ?? [],
      criteria: jury?.criteria ?? [],
      text: source && text ? { questions: source.part } : mayShow ? "absent" : "withheld",
    };
    return { index, files };
  });

export const resultFiles = (result: ShownResult): Effect.Effect<LazyFiles, AuditError, Blobs> =>
  Effect.zipWith(provenanceOf(result, result.text), instancesOf(result), (provenance, { index, files }) => {
    const data: ResultData = { ...provenance, instances: index };
    return new Map([[dataPath(shortId(result.id)), (): string => dataScript(data)], ...files]);
  });
