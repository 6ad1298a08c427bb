// Remembers why the last call for a request failed, so that the report can say so. A failure is not a result: it is in
// no output and no ledger, and it is forgotten if the index is rebuilt.
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import type { RequestKey } from "./digest.ts";
import { indexError, type StoreError } from "./errors.ts";
import type { SqlIndex } from "./sqlite-index.ts";

/** `summary` must hold none of the server's text, which may quote the request. A note that can't be saved is dropped. */
export const noteFailure = (index: SqlIndex, key: RequestKey, summary: string): Effect.Effect<void> =>
  Effect.ignore(attempt(() => index.run("INSERT OR REPLACE INTO failures VALUES (?, ?)", key, summary), indexError));

/** The summaries, by the request's key. */
export const failuresIn = (index: SqlIndex): Effect.Effect<Map<string, string>, StoreError> =>
  attempt(() => {
    const rows = index.all<{ key: string; summary: string }>("SELECT key, summary FROM failures");
    return new Map(rows.map(({ key, summary }) => [key, summary]));
  }, indexError);
