// Joins a result's outputs into one record for each instance. They are read in batches, so memory use stays small.

import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import * as Records from "../../cache/records.ts";
import { citedJudges, modelUnderTest, nodesOf, sampleNodeOf } from "../../manifests/cited.ts";
import type { CitedNode, Manifest } from "../../manifests/manifest.ts";
import type { Message } from "../../models/protocol.ts";
import type { Reply } from "../../models/reply.ts";
import {
  answersOf,
  applicable,
  type EpisodeRecord,
  episodeRecordOf,
  type Instance,
  type Prompt,
  type Replies,
  type Values,
  type Verdict,
  type Verdicts,
} from "../../stages/records.ts";

interface JudgeVerdict {
  readonly judge: string;
  readonly state: Verdict["state"];
  readonly scores: Readonly<Record<string, number | undefined>> | null;
  /** The judge's last reply. */
  readonly reply: string | null;
}

/** If the text is withheld, a record has only `id` and each trial's `values`. */
export interface InstanceRecord {
  readonly id: string;
  readonly row?: Instance["fields"];
  readonly before?: readonly Message[];
  readonly prompt?: string;
  readonly options?: readonly string[];
  readonly references?: readonly string[];
  readonly trials: readonly (EpisodeRecord & {
    readonly values: Readonly<Record<string, number>>;
    readonly reply?: Reply | null;
    /** Each completion as it was scored. */
    readonly answers?: readonly string[];
    readonly verdicts?: readonly JudgeVerdict[];
  })[];
}

type JoinedLine = Readonly<Record<string, unknown>>;

const numbered = (prefix: string, nodes: readonly (CitedNode | undefined)[]): [string, CitedNode["output"]][] =>
  nodes.flatMap((node, index) => (node ? [[prefix + index, node.output]] : []));

const textOutputs = (manifest: Manifest): [string, CitedNode["output"]][] => {
  return [
    ...numbered("text", [sampleNodeOf(manifest), nodesOf(manifest, "prompts")[0], modelUnderTest(manifest)?.node]),
    ...numbered(
      "judge",
      citedJudges(manifest).map(({ node }) => node),
    ),
  ];
};

const valueOutputs = (manifest: Manifest): [string, CitedNode["output"]][] =>
  numbered("values", nodesOf(manifest, "values"));

/** How much the store holds about a result's instances: their text and values, only their values, or nothing. */
export const storedDetailOf = (
  manifest: Manifest,
): Effect.Effect<"text" | "values" | "nothing", Records.ReadError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound(valueOutputs(manifest).map(([, output]) => output)))) return "nothing";
    return (yield* allSound(textOutputs(manifest).map(([, output]) => output))) ? "text" : "values";
  });

const verdictsIn = ({ jury }: Manifest, line: JoinedLine, trial: number): JudgeVerdict[] =>
  (jury?.judges ?? []).flatMap(({ name }, index) => {
    const verdict = (line[`judge${index}`] as Verdicts | undefined)?.trials[trial];
    if (verdict === undefined) return [];
    const given =
      "scores" in verdict && jury?.criteria.map((criterion, at) => [criterion, verdict.scores[at]] as const);
    const reply = "attempts" in verdict ? verdict.attempts.at(-1)?.reply?.text : null;
    return [
      { judge: name, state: verdict.state, scores: given ? Object.fromEntries(given) : null, reply: reply ?? null },
    ];
  });

const recordOf = (manifest: Manifest, line: JoinedLine, families: readonly Values[]): InstanceRecord => {
  const id = families[0]?.id ?? "";
  const trials = Array.from({ length: manifest.sample.trials }, (_, trial) => ({
    values: Object.fromEntries(families.flatMap((family) => Object.entries(applicable(family.trials[trial] ?? {})))),
  }));
  // The text is withheld, or a forged manifest lacks the node of one of its parts.
  if ([line.text0, line.text1, line.text2].includes(undefined)) return { id, trials };
  const { fields, correct, also = [], options } = line.text0 as Instance;
  const { text, before } = line.text1 as Prompt;
  return {
    id,
    row: fields,
    ...(before && { before }),
    prompt: text,
    ...(options && { options }),
    references: correct === null ? [] : [correct, ...also],
    trials: (line.text2 as Replies).trials.map((made, trial) => ({
      values: trials[trial]?.values ?? {},
      ...episodeRecordOf(made),
      reply: made.reply,
      answers: answersOf(made),
      ...(manifest.jury && { verdicts: verdictsIn(manifest, line, trial) }),
    })),
  };
};

/** If `text` is false, no output that holds text is opened. */
export const instanceRecords = (
  manifest: Manifest,
  text: boolean,
): Records.Batches<InstanceRecord, Records.ReadError, Blobs> => {
  const values = valueOutputs(manifest);
  const sources = Object.fromEntries([...values, ...(text ? textOutputs(manifest) : [])]);
  return Records.map(Records.join(sources), (line: JoinedLine) =>
    recordOf(
      manifest,
      line,
      values.map(([name]) => line[name] as Values),
    ),
  );
};

/** JSON leaves these characters unescaped, but Python's `splitlines` would break a line at them. */
const escaped = (json: string): string =>
  json.replace(/[\u0085\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const jsonLines = <E, R>(batches: Records.Batches<object, E, R>): Stream.Stream<string, E, R> =>
  Stream.map(batches, (batch) => batch.map((record) => `${escaped(JSON.stringify(record))}\n`).join(""));
