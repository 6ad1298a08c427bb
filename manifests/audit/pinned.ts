// Reads the replies that a manifest pins, by request key, and checks them against the store's ledger. Only each reply's
// position in its file is kept in memory.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt } from "../../base/attempt.ts";
import { readRange } from "../../base/file-reading.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import { Reply } from "../../models/reply.ts";
import type { Exchange, Replies, Verdicts } from "../../stages/records.ts";
import { kindOf } from "../cited.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import { type AuditError, type LineSpan, outputReadError, visitOutput } from "./outputs.ts";

interface PinnedReplies {
  /** Every request that was made, answered or not. */
  readonly requests: ReadonlySet<RequestKey>;
  readonly replyTo: (key: RequestKey) => Effect.Effect<Reply | undefined, StoreError>;
}

const decodeReply = Schema.decodeSync(Reply);

const exchangesIn = ({ trials }: Replies | Verdicts): Exchange[] =>
  trials.flatMap((trial) =>
    "request" in trial ? [...(trial.earlier ?? []), trial] : "attempts" in trial ? trial.attempts : [],
  );

export const pinnedBy = (manifest: Manifest, node: CitedNode): Effect.Effect<PinnedReplies, AuditError, Blobs> =>
  Effect.gen(function* () {
    const spans = new Map<RequestKey, LineSpan>();
    yield* visitOutput(manifest, node, kindOf(node) === "verdicts" ? "verdicts" : "replies", (record, span) => {
      for (const { request } of exchangesIn(record)) if (!spans.has(request)) spans.set(request, span);
    });

    const replyTo: PinnedReplies["replyTo"] = (key) =>
      attempt(() => {
        const span = spans.get(key);
        if (span === undefined) return undefined;
        const record = JSON.parse(readRange(span.path, span.start, span.length).toString()) as Replies | Verdicts;
        const reply = exchangesIn(record).find(({ request }) => request === key)?.reply;
        // Decoding drops unknown fields. If the line has any, the replayed output then differs from the cited one.
        return reply ? decodeReply(reply) : undefined;
      }, outputReadError);

    return { requests: new Set(spans.keys()), replyTo };
  });

/** Calls `visit` once for each request that has a reply. */
export const forEachReply = <E, R>(
  manifest: Manifest,
  node: CitedNode,
  visit: (key: RequestKey, reply: Reply) => Effect.Effect<unknown, E, R>,
): Effect.Effect<void, E | AuditError, R | Blobs> =>
  Effect.flatMap(pinnedBy(manifest, node), ({ requests, replyTo }) =>
    Effect.forEach(
      requests,
      (key) => Effect.flatMap(replyTo(key), (reply) => (reply ? visit(key, reply) : Effect.void)),
      { discard: true },
    ),
  );
