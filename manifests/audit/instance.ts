// Gathers everything that a result holds about one instance: its row, prompt, replies, verdicts and values.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { type InputError, inputError } from "../../base/errors.ts";
import { listed, quoted } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import type { Message } from "../../models/protocol.ts";
import type { Reply } from "../../models/reply.ts";
import { labelUnder, scoresUnder } from "../../stages/perturbation.ts";
import type { Instance, TrialValues, Verdict } from "../../stages/records.ts";
import { applicable, type EpisodeRecord, episodeRecordOf } from "../../stages/records.ts";
import { citedJudges, modelUnderTest, nodesOf } from "../cited.ts";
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
  /** The instance under each perturbation that changed it, if the store has the text. */
  readonly perturbed?: readonly PerturbedDetail[];
}

interface PerturbedDetail extends Omit<InstanceDetail, "id" | "perturbed"> {
  readonly perturbation: string;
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

    /** `under` is a perturbation's label. Without it, this gives the original instance. */
    const detailOf = (
      scored: readonly TrialValues[],
      under?: string,
    ): Effect.Effect<Omit<InstanceDetail, "id">, AuditError, Blobs> =>
      Effect.gen(function* () {
        const inBranch = (own: CitedNode | undefined): CitedNode | undefined =>
          own && under !== undefined ? manifest.nodes.find(({ node }) => node === labelUnder(own.node, under)) : own;
        const judges = citedJudges(manifest);
        const prompt = yield* recordIn(nodesOf(manifest, "prompts", under)[0], "prompts");
        const replies = yield* recordIn(inBranch(modelUnderTest(manifest)?.node), "replies");
        const verdicts = yield* Effect.forEach(judges, ({ node }) => recordIn(inBranch(node), "verdicts"));
        return {
          row: (yield* recordIn(nodesOf(manifest, "instances", under).at(-1), "instances"))?.fields ?? null,
          before: prompt?.before ?? [],
          prompt: prompt?.text ?? null,
          ...(manifest.simulated && prompt?.dialogue && { simulated: prompt.dialogue.prompts }),
          trials: scored.map((own, trial) => ({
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

    const perturbed: PerturbedDetail[] = [];
    const { metric = "", perturbations = [] } = manifest.stability ?? {};
    for (const { label } of perturbations) {
      const names = Object.values(scoresUnder(metric, label));
      const own = values.map((trial) => Rec.filter(trial, (_, name) => names.includes(name)));
      const detail = yield* detailOf(own, label);
      if (detail.row !== null) perturbed.push({ perturbation: label, ...detail });
    }
    return { id, ...(yield* detailOf(values)), ...(perturbed.length > 0 && { perturbed }) };
  });

/** Shortens the data URLs in a cell, which are too long to display. */
export const withoutBase64 = (cell: string): string => cell.replace(/(?<=;base64,)[\w+/=]{64,}/g, "…");
