// The texts that a rater reads about a reply. They never show which model wrote it, nor which variant of the prompt.
import * as Effect from "effect/Effect";
import { getOrCreate } from "../../../base/collections.ts";
import type { Blob, Blobs } from "../../../cache/blobs.ts";
import { type AuditError, type OutputRecords, visitOutput } from "../../../manifests/audit/outputs.ts";
import { nodesOf, sampleNodeOf } from "../../../manifests/cited.ts";
import type { CitedNode } from "../../../manifests/manifest.ts";
import { beforeLastReply, transcriptText } from "../../../stages/dialogue.ts";
import { answersOf, type Instance, type Prompt } from "../../../stages/records.ts";
import { templatesOf } from "../../site/templates.ts";
import type { JudgedManifest, RatingItem } from "./items.ts";

/** `context` holds the passages that an application retrieved. */
export const TEXTS = ["prompt", "context", "reply", "reference", "rubric"] as const;
export type SheetRow = RatingItem & Record<(typeof TEXTS)[number], string>;

const TEXT_KINDS = ["instances", "prompts", "replies"] as const;
type TextKind = (typeof TEXT_KINDS)[number];

const textNodeOf = (result: JudgedManifest, kind: TextKind): CitedNode | undefined => nodesOf(result, kind).at(-1);

export const textsNeededBy = (result: JudgedManifest): Blob[] =>
  TEXT_KINDS.flatMap((kind) => textNodeOf(result, kind)?.output ?? []);

const recordsOf = <Kind extends TextKind>(
  result: JudgedManifest,
  kind: Kind,
  ids: ReadonlySet<string>,
): Effect.Effect<Map<string, OutputRecords[Kind]>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const [node, records] = [textNodeOf(result, kind), new Map<string, OutputRecords[Kind]>()];
    if (node) yield* visitOutput(result, node, kind, (record) => ids.has(record.id) && records.set(record.id, record));
    return records;
  });

/** The columns of the sheet that stand for the slots of a judge's template. */
const SLOT_COLUMNS: Readonly<Record<string, string>> = {
  QUESTION: "prompt",
  TRANSCRIPT: "prompt",
  CONTEXT: "context",
  RESPONSE: "reply",
  GOLD_RESPONSE: "reference",
};

/** What the judges were told, without the JSON that they must reply in. */
const rubricOf = (result: JudgedManifest): Effect.Effect<string, AuditError, Blobs> =>
  Effect.map(templatesOf(result), ({ judges, definitions }) => {
    const isPlugin = result.plugins?.some(({ kind }) => kind === "annotator");
    const instructions = (isPlugin ? "" : (judges ?? ""))
      .replace(/<rubric_criteria>.*?<\/rubric_criteria>/gs, "")
      .replace(/\{+([A-Z_]+)\}+/g, (slot, name: string) =>
        SLOT_COLUMNS[name] ? `[see the column "${SLOT_COLUMNS[name]}"]` : slot,
      );
    const { criteria, scale } = result.jury;
    return [
      `Rate each of these from ${scale.join(" to ")}: ${criteria.join(", ")}.`,
      ...definitions.map(([criterion, meaning]) => `${criterion}: ${meaning}`),
      ...(instructions.trim() ? ["The judges were given these instructions:", instructions.trim()] : []),
    ].join("\n\n");
  });

const wholePrompt = ({ text, before = [] }: Prompt): string =>
  [...before.map(({ role, content }) => `${role}: ${content}`), text].join("\n\n");

const areVariants = (one: JudgedManifest, other: JudgedManifest): boolean =>
  one.benchmark.name === other.benchmark.name &&
  (sampleNodeOf(one)?.output.digest === sampleNodeOf(other)?.output.digest
    ? textNodeOf(one, "prompts")?.output.digest !== textNodeOf(other, "prompts")?.output.digest
    : one.prompt.digest !== other.prompt.digest);

/**
 * Stands in for a prompt whose wording would give its variant away. It lists the cells of the row that any variant
 * quotes, so it is the same for all of them. If none is quoted as it stands, all get the question of the first variant.
 */
const withoutWording = ({ fields }: Instance, variants: readonly Prompt[]): string => {
  const prompts = variants.map(wholePrompt);
  const quotedCells = Object.entries(fields).filter(
    ([, cell]) => cell.trim() !== "" && prompts.some((prompt) => prompt.includes(cell.trim())),
  );
  return quotedCells.map(([column, cell]) => `${column}: ${cell}`).join("\n\n") || (prompts[0] ?? "");
};

/** `results` are all those on the sheet. The rows are in the order of the items. */
export const withTexts = (
  items: readonly RatingItem[],
  results: readonly JudgedManifest[],
): Effect.Effect<SheetRow[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const ids = new Set(items.map(({ instance }) => instance));
    const prompts = new Map<JudgedManifest, Map<string, Prompt>>();
    for (const result of results) prompts.set(result, yield* recordsOf(result, "prompts", ids));
    const rows = new Map<RatingItem, SheetRow>();
    const byResult = new Map<JudgedManifest, RatingItem[]>();
    for (const item of items) getOrCreate(byResult, item.result, () => []).push(item);

    for (const [result, own] of byResult) {
      const instances = yield* recordsOf(result, "instances", ids);
      const replies = yield* recordsOf(result, "replies", ids);
      const rubric = yield* rubricOf(result);
      const hasVariants = results.some((other) => areVariants(result, other));
      const ofBenchmark = results.filter(({ benchmark }) => benchmark.name === result.benchmark.name);
      const promptOf = (instance: Instance): string => {
        const all = (hasVariants ? ofBenchmark : [result]).flatMap((each) => prompts.get(each)?.get(instance.id) ?? []);
        return hasVariants ? withoutWording(instance, all) : all.map(wholePrompt).join("");
      };
      for (const item of own) {
        const [instance, trial] = [instances.get(item.instance), replies.get(item.instance)?.trials[0]];
        if (!(instance && trial)) continue;
        rows.set(item, {
          ...item,
          // In a dialogue, a rater reads what a judge does: the turns that led up to the reply.
          prompt: trial.turns ? transcriptText(beforeLastReply(trial.turns)) : promptOf(instance),
          context: trial.reply?.context?.join("\n\n") ?? "",
          reply: answersOf(trial)[0] ?? "",
          reference: instance.correct ?? "",
          rubric,
        });
      }
    }
    return items.flatMap((item) => rows.get(item) ?? []);
  });
