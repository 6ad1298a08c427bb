// Writes a blinded CSV sheet for people to rate. It shows no model's name and no jury's score, and the order of its
// rows reveals neither.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import type { InputError } from "../../../base/errors.ts";
import { csvLine } from "../../../base/escaping.ts";
import type { Blob, Blobs } from "../../../cache/blobs.ts";
import { type AuditError, visitOutput } from "../../../manifests/audit/outputs.ts";
import { nodesOf } from "../../../manifests/cited.ts";
import type { CitedNode } from "../../../manifests/manifest.ts";
import { beforeLastReply, transcriptText } from "../../../stages/dialogue.ts";
import { answersOf } from "../../../stages/records.ts";
import { headingOf, ITEM, itemsOf, type JudgedManifest, NOT_ASKED, RATER, type RatingItem } from "./items.ts";

const TEXTS = ["prompt", "reply", "reference"] as const;
type Row = RatingItem & Record<(typeof TEXTS)[number], string>;

/** Without a byte order mark, Excel reads UTF-8 as the system's code page. */
const BYTE_ORDER_MARK = "\ufeff";
/**
 * Splits a long text across cells. An Excel cell holds at most 32,767 UTF-16 units, and a longer one breaks its row.
 */
const CELL = /.{1,16000}/gsu;

const textNodesOf = (result: JudgedManifest): (CitedNode | undefined)[] =>
  (["instances", "prompts", "replies"] as const).map((kind) => nodesOf(result, kind).at(-1));

export const textsNeededBy = (result: JudgedManifest): Blob[] =>
  textNodesOf(result).flatMap((node) => node?.output ?? []);

/**
 * The items worth rating. Empty replies are left out: no judge saw them, and everyone would agree on their score, which
 * would overstate the agreement.
 */
const rateable = (result: JudgedManifest): Effect.Effect<RatingItem[], InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const answered = new Set<string>();
    for (const node of nodesOf(result, "replies"))
      yield* visitOutput(result, node, "replies", ({ id, trials: [trial] }) => {
        if (trial && answersOf(trial)[0]?.trim()) answered.add(id);
      });
    return (yield* itemsOf(result)).filter(
      ({ instance, juryScore }) => juryScore !== undefined && answered.has(instance),
    );
  });

const fillInTexts = (result: JudgedManifest, rows: readonly Row[]): Effect.Effect<void, AuditError, Blobs> =>
  Effect.gen(function* () {
    const own = new Map(rows.filter((row) => row.result === result).map((row) => [row.instance, row]));
    const set = (id: string, column: (typeof TEXTS)[number], text: string): void => {
      const row = own.get(id);
      if (row) row[column] = text;
    };
    const [instances, prompts, replies] = textNodesOf(result);
    if (!instances || !prompts || !replies) return;
    yield* visitOutput(result, instances, "instances", ({ id, correct }) => set(id, "reference", correct ?? ""));
    yield* visitOutput(result, prompts, "prompts", ({ id, text, before = [] }) =>
      set(id, "prompt", [...before.map(({ role, content }) => `${role}: ${content}`), text].join("\n\n")),
    );
    yield* visitOutput(result, replies, "replies", ({ id, trials: [trial] }) => {
      set(id, "reply", (trial && answersOf(trial)[0]) ?? "");
      // A rater reads what a judge does: the turns that led up to the reply.
      if (trial?.turns) set(id, "prompt", transcriptText(beforeLastReply(trial.turns)));
    });
  });

const headingsOf = (result: JudgedManifest): string[] =>
  result.jury.criteria.map((criterion) => headingOf(criterion, result));

const csvOf = (rows: readonly Row[]): string => {
  const headings = [...new Set(rows.flatMap(({ result }) => headingsOf(result)))];
  const columns = TEXTS.flatMap((name) => {
    const pieces = rows.map((row): readonly string[] => row[name].match(CELL) ?? []);
    return Arr.makeBy(
      pieces.reduce((limit, { length }) => Math.max(limit, length), 1),
      (part) => ({
        heading: part === 0 ? name : `${name}, part ${part + 1}`,
        cells: pieces.map((own) => own[part] ?? ""),
      }),
    );
  });
  const lines = rows.map(({ code, result }, row) => [
    code,
    ...columns.map(({ cells }) => cells[row] ?? ""),
    ...headings.map((heading) => (headingsOf(result).includes(heading) ? "" : NOT_ASKED)),
    "",
  ]);
  return (
    BYTE_ORDER_MARK +
    [[ITEM, ...columns.map(({ heading }) => heading), ...headings, RATER], ...lines].map(csvLine).join("")
  );
};

/**
 * Rows are sorted by their codes, which are hashes. That shuffles them in a repeatable way, and a longer sheet starts
 * with the items of a shorter one.
 */
export const ratingSheetOf = (
  results: readonly JudgedManifest[],
  limit: number,
): Effect.Effect<{ csv: string; items: number; available: number }, InputError | AuditError, Blobs> =>
  Effect.gen(function* () {
    const byCode = new Map((yield* Effect.forEach(results, rateable)).flat().map((item) => [item.code, item]));
    const rows = [...byCode.values()]
      .sort((a, b) => (a.code < b.code ? -1 : 1))
      .slice(0, limit)
      .map((item): Row => ({ ...item, prompt: "", reply: "", reference: "" }));
    for (const result of new Set(rows.map((row) => row.result))) yield* fillInTexts(result, rows);
    return { csv: csvOf(rows), items: rows.length, available: byCode.size };
  });
