// Gathers everything that a result holds about one instance: its row, prompt, replies, verdicts and values.

import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../../base/errors.ts";
import { listed, quoted } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { Message } from "../../models/protocol.ts";
import type { Reply } from "../../models/reply.ts";
import type { Instance, Verdict } from "../../stages/records.ts";
import { applicable, type EpisodeRecord, episodeRecordOf } from "../../stages/records.ts";
import { citedJudges, modelUnderTest, nodesOf, sampleNodeOf } from "../cited.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import { type AuditError, type OutputRecords, visitOutput } from "./outputs.ts";
import { valuesOf } from "./values.ts";

export interface TrialDetail extends EpisodeRecord {
  readonly reply: Reply | null;
  /** The text that was scored, if a stop sequence shortened the reply. */
  readonly answers: readonly string[] | null;
  readonly verdicts: readonly {
    readonly judge: string;
    readonly state: Verdict["state"];
    readonly scores: Readonly<Record<string, number | undefined>> | null;
    readonly fault: string | null;
    /** The judge's reply to each attempt. */
    readonly replies: readonly (string | null)[];
  }[];
  readonly values: Readonly<Record<string, number>>;
  /** The metrics that don't apply to this reply, if there are any. */
  readonly not_applicable?: readonly string[];
}

/** `row`, `prompt` and each reply are null if the store lacks the text. */
export interface InstanceDetail {
  readonly id: string;
  readonly row: Instance["fields"] | null;
  readonly before: readonly Message[];
  readonly prompt: string | null;
  /** The system prompt of each simulated participant, if there are any. */
  readonly simulated?: Readonly<Record<string, string>>;
  readonly trials: readonly TrialDetail[];
}

const verdictDetail = (
  judge: string,
  verdict: Verdict,
  criteria: readonly string[],
): TrialDetail["verdicts"][number] => ({
  judge,
  state: verdict.state,
  scores: "scores" in verdict ? Object.fromEntries(criteria.map((name, index) => [name, verdict.scores[index]])) : null,
  fault: "fault" in verdict ? verdict.fault : null,
  replies: "attempts" in verdict ? verdict.attempts.map(({ reply }) => reply?.text ?? null) : [],
});

/** `idOrNumber` is an id such as "id3", or just its number. */
export const instanceOf = (
  manifest: Manifest,
  idOrNumber: string,
): Effect.Effect<InstanceDetail, AuditError | InputError, Blobs> =>
  Effect.gen(function* () {
    const id = /^\d+$/.test(idOrNumber) ? `id${idOrNumber}` : idOrNumber;
    const place = { file: "--instance" };
    if (!(yield* allSound(nodesOf(manifest, "values").map(({ output }) => output))))
      return yield* inputError(
        place,
        "this store lacks the result's outputs.",
        "Point TITER_STORE at the store that made it, or import its bundle.",
      );
    const table = yield* valuesOf(manifest);
    const values = table.get(id);
    if (values === undefined)
      return yield* inputError(
        place,
        `the result has no instance ${quoted(id)}.`,
        `It has ${listed([...table.keys()])}.`,
      );

    const recordIn = <Kind extends keyof OutputRecords>(
      node: CitedNode | undefined,
      kind: Kind,
    ): Effect.Effect<OutputRecords[Kind] | undefined, AuditError, Blobs> =>
      Effect.gen(function* () {
        let found: OutputRecords[Kind] | undefined;
        if (node === undefined || !(yield* allSound([node.output]))) return undefined;
        yield* visitOutput(manifest, node, kind, (record) => {
          if (record.id === id) found = record;
        });
        return found;
      });

    const judges = citedJudges(manifest);
    const prompt = yield* recordIn(nodesOf(manifest, "prompts")[0], "prompts");
    const replies = yield* recordIn(modelUnderTest(manifest)?.node, "replies");
    const verdicts = yield* Effect.forEach(judges, ({ node }) => recordIn(node, "verdicts"));
    return {
      id,
      row: (yield* recordIn(sampleNodeOf(manifest), "instances"))?.fields ?? null,
      before: prompt?.before ?? [],
      prompt: prompt?.text ?? null,
      ...(manifest.simulated && prompt?.dialogue && { simulated: prompt.dialogue.prompts }),
      trials: values.map((own, trial) => ({
        ...episodeRecordOf(replies?.trials[trial]),
        reply: replies?.trials[trial]?.reply ?? null,
        answers: replies?.trials[trial]?.answers ?? null,
        verdicts: judges.flatMap(({ model }, index) => {
          const verdict = verdicts[index]?.trials[trial];
          return verdict ? [verdictDetail(model.name, verdict, manifest.jury?.criteria ?? [])] : [];
        }),
        values: applicable(own),
        ...(Object.values(own).includes(null) && {
          not_applicable: Object.keys(own).filter((name) => own[name] === null),
        }),
      })),
    };
  });

/** Shortens the data URLs in a cell, which are too long to display. */
export const withoutBase64 = (cell: string): string => cell.replace(/(?<=;base64,)[\w+/=]{64,}/g, "…");
