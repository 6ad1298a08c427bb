// Writes a blinded CSV sheet for people to rate. It shows no model's name and no jury's score, and the order of its
// rows reveals neither.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { csvLine } from "../../../base/escaping.ts";
import type { Blobs } from "../../../cache/blobs.ts";
import type { AuditError } from "../../../manifests/audit/outputs.ts";
import { drawOf } from "./draw.ts";
import {
  emptyRepliesOf,
  headingOf,
  ITEM,
  itemsOf,
  type JudgedManifest,
  NOT_ASKED,
  RATER,
  type RatingItem,
} from "./items.ts";
import { type SheetRow, TEXTS, withTexts } from "./sheet-texts.ts";

/** Without a byte order mark, Excel reads UTF-8 as the system's code page. */
const BYTE_ORDER_MARK = "\ufeff";
/**
 * Splits a long text across cells. An Excel cell holds at most 32,767 UTF-16 units, and a longer one breaks its row.
 */
const CELL = /.{1,16000}/gsu;

const headingsOf = (result: JudgedManifest): string[] =>
  result.jury.criteria.map((criterion) => headingOf(criterion, result));

const csvOf = (rows: readonly SheetRow[]): string => {
  const headings = [...new Set(rows.flatMap(({ result }) => headingsOf(result)))];
  const texts = TEXTS.filter((name) => name !== "context" || rows.some(({ context }) => context));
  const columns = texts.flatMap((name) => {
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
 * A result's unrated replies, each with its turn in the draw. Empty replies are left out: no judge saw them, and
 * everyone would agree on their score, which would overstate the agreement.
 */
const waitingIn = (
  result: JudgedManifest,
  rated: ReadonlySet<string>,
): Effect.Effect<{ item: RatingItem; turn: number }[], AuditError, Blobs> =>
  Effect.zipWith(itemsOf(result), emptyRepliesOf(result), (items, empty) =>
    drawOf(items, ({ code }) => rated.has(code))
      .order.filter(({ instance }) => !empty.has(instance))
      .flatMap((item, turn) => (rated.has(item.code) ? [] : [{ item, turn }])),
  );

/**
 * The sheet takes one reply from each result in turn, and shuffles each round by the codes, which are hashes. So any
 * number of its first rows is an even and random sample, and a longer sheet starts with the rows of a shorter one.
 * `rated` holds the codes of the replies that have a rating already.
 */
export const ratingSheetOf = (
  results: readonly JudgedManifest[],
  limit: number,
  rated: ReadonlySet<string>,
): Effect.Effect<{ csv: string; items: number; available: number }, AuditError, Blobs> =>
  Effect.gen(function* () {
    const waiting = (yield* Effect.forEach(results, (result) => waitingIn(result, rated))).flat();
    waiting.sort((a, b) => a.turn - b.turn || (a.item.code < b.item.code ? -1 : 1));
    const byCode = new Map(waiting.map(({ item }) => [item.code, item]));
    const rows = yield* withTexts([...byCode.values()].slice(0, limit), results);
    return { csv: csvOf(rows), items: rows.length, available: byCode.size };
  });
