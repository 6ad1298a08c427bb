// The replies that a manifest pins, by request. They stay on disk until they are asked for.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { readRange } from "../../base/file-reading.ts";
import type { Blobs } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import { type StoreError, storeTry } from "../../cache/errors.ts";
import { Reply } from "../../models/reply.ts";
import type { Exchange, Replies, Verdicts } from "../../stages/records.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import { type AuditError, type Span, visitOutput } from "./outputs.ts";

interface Pinned {
  /** Every request that was made, answered or not. */
  readonly requests: ReadonlySet<RequestKey>;
  readonly replyTo: (key: RequestKey) => Effect.Effect<Reply | undefined, StoreError>;
}

const decodeReply = Schema.decodeSync(Reply);

const exchangesIn = ({ trials }: Replies | Verdicts): Exchange[] =>
  trials.flatMap((trial) =>
    "request" in trial ? [...(trial.earlier ?? []), trial] : "attempts" in trial ? trial.attempts : [],
  );

export const pinnedBy = (manifest: Manifest, node: CitedNode): Effect.Effect<Pinned, AuditError, Blobs> =>
  Effect.gen(function* () {
    const spans = new Map<RequestKey, Span>();
    yield* visitOutput(manifest, node, node.stage.startsWith("annotate") ? "verdicts" : "replies", (record, span) => {
      for (const { request } of exchangesIn(record)) if (!spans.has(request)) spans.set(request, span);
    });

    const replyTo: Pinned["replyTo"] = (key) =>
      storeTry("read an output", () => {
        const span = spans.get(key);
        if (span === undefined) return undefined;
        const record = JSON.parse(readRange(span.path, span.start, span.length).toString()) as Replies | Verdicts;
        const reply = exchangesIn(record).find(({ request }) => request === key)?.reply;
        // Decoded afresh, so that anything else in the line shows as a difference.
        return reply ? decodeReply(reply) : undefined;
      });

    return { requests: new Set(spans.keys()), replyTo };
  });

/** Visits each request that was answered, once. */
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
