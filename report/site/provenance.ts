// Collects what the page shows about a result other than its instances: its inputs, steps, breakdowns and citation.
import * as Effect from "effect/Effect";
import { sortedEntries } from "../../base/collections.ts";
import { counted, listed } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { type BenchmarkText, benchmarkTextOf, groupsOf } from "../../manifests/audit/stored-text.ts";
import { sourcesOf } from "../../manifests/cited.ts";
import { showEndpoint, showSample } from "../../manifests/inputs.ts";
import type { CitedModel, Manifest } from "../../manifests/manifest.ts";
import { citationOf } from "../citation.ts";
import { releasedCitationOf } from "../released-citation.ts";
import type { Pairs, Provenance, Step } from "./data.ts";
import type { ShownResult } from "./result-files.ts";

/**
 * Finds which earlier steps each step reads, by digest. Two steps may have the same output, as when a sample is every
 * row. The one that the input names is then chosen, or else the later one.
 */
const stepsOf = ({ nodes }: Manifest): Step[] =>
  nodes.map(({ node, stage, inputs, output }, position) => {
    const from = Object.entries(inputs).flatMap(([name, digest]) => {
      const producers = nodes.slice(0, position).filter((other) => other.output.digest === digest);
      const producer = producers.findLast((other) => other.node.endsWith(name)) ?? producers.at(-1);
      return producer ? [nodes.indexOf(producer)] : [];
    });
    return { name: node, stage, from: [...new Set(from)], digest: output.digest, bytes: output.bytes };
  });

const answersIn = ({ answers }: Manifest): Provenance["answers"] => {
  if (answers === undefined) return null;
  const { metric, ...counts } = answers;
  return { metric, counts: Object.entries(counts) };
};

const settings = (values: Readonly<Record<string, unknown>>): string =>
  sortedEntries(values)
    .map(([name, value]) => `${name} ${JSON.stringify(value)}`)
    .join(", ");

const modelText = (model: CitedModel): string =>
  `${model.name} (${[model.api, showEndpoint(model), settings(model.parameters)].filter(Boolean).join("; ")})`;

const inputsOf = (manifest: Manifest): Pairs => {
  const { sample, split, examples, model, jury, moderator, attached = [], titer } = manifest;
  const inputs: (readonly [string, string | null | undefined])[] = [
    ...sourcesOf(manifest).map(({ role, file, digest }) => [role, `${digest} ${file}`] as const),
    ["arguments", settings(manifest.arguments ?? {})],
    ["split", split],
    ["sample", `${showSample(sample)}, with ${counted(sample.trials, "trial")} each`],
    ["examples", examples && `${examples.count} from the ${examples.split} split, with seed ${examples.seed}`],
    ["model", modelText(model)],
    ...(manifest.tools ?? []).map((each) => [each.speaker, modelText(each)] as const),
    ...(manifest.simulated ?? []).map((each) => [`simulated ${each.speaker}`, modelText(each)] as const),
    [
      "jury",
      jury && `${listed(jury.criteria, Infinity)}, from ${jury.scale.join(" to ")}, with a quorum of ${jury.quorum}`,
    ],
    ...(jury?.judges ?? []).map((judge) => ["judge", modelText(judge)] as const),
    ["moderator", moderator && modelText(moderator)],
    ...attached.map(({ metric, source, file }) => ["attached", `${metric}, made by ${source}, in ${file}`] as const),
    ["Titer", `${titer.code} version ${titer.version}`],
  ];
  return inputs.flatMap(([name, value]) => (value ? [[name, value] as const] : []));
};

/** A benchmark's description and its groups' names count as text, so they are withheld whenever its rows are. */
export const provenanceOf = (file: ShownResult, withText: boolean): Effect.Effect<Provenance, AuditError, Blobs> =>
  Effect.gen(function* () {
    const { bytes, manifest } = file;
    const calls = file.calls ?? (file.findCalls && (yield* file.findCalls));
    // Only the results of a bundle of format 2 come with no dates at all.
    const { methods, bibtex } = calls ? citationOf({ ...file, calls }) : releasedCitationOf(file);
    const { description, notes }: BenchmarkText = withText ? yield* benchmarkTextOf(manifest) : {};
    const groups = withText ? yield* groupsOf(manifest) : [];
    return {
      manifest: bytes.toString(),
      prose: [description, notes].flatMap((text) => text || []),
      inputs: inputsOf(manifest),
      steps: stepsOf(manifest),
      answers: answersIn(manifest),
      confusion: manifest.confusion ?? null,
      groups: groups.flatMap(({ field, value, scores }) => {
        const score = scores[manifest.main_metric];
        return score ? [[`${field}: ${value}`, score] as const] : [];
      }),
      groupMetric: manifest.main_metric,
      citation: { methods, bibtex },
    };
  });
